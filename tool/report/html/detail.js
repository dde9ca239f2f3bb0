// The panel that shows one experiment in full.

function drawCommand(text) {
  const code = make("code", {}, text);
  const copyButton = make("button", { type: "button", ariaLabel: `Copy ${text}` }, "Copy");
  copyButton.onclick = async () => {
    getSelection().selectAllChildren(code);
    // If the browser denies clipboard access, the text remains selected.
    await navigator.clipboard?.writeText(text).then(
      () => {
        copyButton.textContent = "Copied";
      },
      () => {},
    );
  };
  return make("div", { className: "command" }, code, copyButton);
}

// Backticks in FIRE's help and advice text delimit code.
const drawProse = (text) =>
  text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));

function drawProperties(experiment, details) {
  const { hits, injections, runs } = details;
  const help = results.help.get(experiment.model);
  return make(
    "dl",
    { className: "facts" },
    Object.entries({
      Result: experiment.reason,
      "Caught by": experiment.test,
      Workload: experiment.workload,
      Recovery: experiment.recovery,
      Sensor: hits > 0 && `${formatPlural(hits, "hit")}, ${formatPlural(injections, "injection")}`,
      Profile: runs > 0 && `judged after ${formatPlural(runs, "run")}`,
      Model: [experiment.model, help && makeMutedText(" · ", drawProse(help))],
    }).map(([name, value]) => value && [make("dt", {}, name), make("dd", {}, value)]),
  );
}

function drawSameLineExperiments(experiment, matchesFilter) {
  const otherExperiments = results.experiments.filter(
    (other) =>
      other.line === experiment.line &&
      other.file === experiment.file &&
      other !== experiment &&
      matchesFilter(other),
  );
  // List first the experiments that share this one's source marker.
  otherExperiments.sort(
    (a, b) => (b.outcome === experiment.outcome) - (a.outcome === experiment.outcome),
  );
  const list = make("div", { className: "rows" });
  const moreButton = paginate(
    list,
    otherExperiments,
    (other) =>
      makeOpenButton(
        [other],
        { className: "row" },
        makeBadge(other.outcome),
        make("span", { className: "what" }, drawChange(other)),
        makeMutedText(other.workload),
      ),
    6,
    50,
  );
  return otherExperiments.length > 0 && [list, moreButton];
}

// Returns the panel's contents, and the charts to draw once it is attached to the document.
async function drawDetail(experiment, state) {
  const { id, file, line, outcome, concern } = experiment;
  const [details, lines] = await Promise.all([loadDetails(experiment), loadSource(file)]);
  const plots = details.plotted
    ? await fire.unpack(`plots-${experiment.index}`)
    : { load: [], resources: [] };
  const charts = [];
  const makeFigures = (specs) =>
    specs.length > 0 &&
    make(
      "div",
      { className: "charts" },
      specs.map((spec) => {
        charts.push([make("figure"), spec]);
        return charts.at(-1)[0];
      }),
    );
  const makeSection = (title, body) => body && make("section", {}, make("h3", {}, title), body);
  const isDiff = outcome === "wrong-output" && /^line \d+\n[-+]/.test(details.output);
  const matchesFilter = makeFilter(state);
  const sourceUrl = buildUrl(
    { view: "source", source: file, id },
    matchesFilter(experiment) ? state : {},
  );
  const overview = [
    make(
      "div",
      { className: "top" },
      makeBadge(outcome),
      concern && !concern.label.includes(outcome.replace("-", " ")) && makeMutedText(concern.label),
      make("a", { href: sourceUrl }, `${file}:${line}`),
    ),
    make("h2", {}, experiment.function || file),
    make("p", {}, drawChange(experiment)),
    details.patch ? drawText(details.patch, true) : lines && drawExcerpt(lines, details),
    concern && make("p", { className: "advice" }, drawProse(concern.advice)),
  ];
  const replay = [
    `fire replay ${id}${results.results}`,
    experiment.kind === "code" && `fire show ${id} --diff${results.results} | git apply`,
  ];
  const makePart = (className, ...children) => make("div", { className }, children);
  return {
    charts,
    parts: [
      makePart("story", overview),
      drawProperties(experiment, details),
      makePart(
        "evidence",
        makeSection("Values injected", details.injected && drawText(details.injected)),
        makeSection(
          isDiff ? "Output: golden run (−) and this run (+)" : "Output",
          details.output && drawText(details.output, isDiff),
        ),
      ),
      makePart(
        "replay",
        makeSection(
          "Replay",
          replay.map((text) => text && drawCommand(text)),
        ),
      ),
      makePart(
        "plots",
        makeSection("What clients saw", makeFigures(plots.load)),
        makeSection(
          "Resources",
          makeFigures(plots.tree ? [...plots.resources, plots.tree] : plots.resources),
        ),
      ),
      makePart(
        "others",
        makeSection("Also on this line", drawSameLineExperiments(experiment, matchesFilter)),
      ),
    ].filter((element) => element.firstChild),
  };
}
