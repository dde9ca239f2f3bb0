// The views. Each draws `experiments`, the experiments that match the filters.

const formatLocation = ({ file, line }) => `${file}:${line}`;

function drawNextSteps(experiments, state) {
  const matchesFilter = makeFilter(state);
  const functions = results.ranking
    .map((members) => members.map((index) => results.experiments[index]).filter(matchesFilter))
    .filter((members) => members.length);
  if (!functions.length)
    return makeNotice(
      `Nothing to do: no surviving mutant, silent corruption or unhandled fault among ${formatPlural(experiments.length, "experiment")}.`,
    );
  function drawRow(members) {
    const [{ outcome, line, kind, model, reason, recovery, workload }] = members;
    const notes = [
      kind === "code" && model,
      members.length > 1
        ? formatPlural(members.length, "workload")
        : workload && `workload ${workload}`,
      reason,
      recovery,
    ];
    return makeOpenButton(
      members,
      { className: "row", title: outcome },
      makeSymbol(outcome),
      make("span", { className: "at" }, line),
      make(
        "span",
        { className: "what" },
        drawChange(members[0]),
        make(
          "small",
          {},
          make("span", { className: "unseen" }, `${outcome} `),
          notes.filter(Boolean).join(" · "),
        ),
      ),
    );
  }
  function drawFunction(members, rank) {
    const faults = [
      ...groupBy(members, (experiment) => `${experiment.fault} ${experiment.outcome}`).values(),
    ];
    const kinds = [...groupBy(faults, ([experiment]) => experiment.concern)].map(
      ([{ label, title }, { length }]) =>
        `${formatCount(length)} ${length === 1 ? label : title.toLowerCase()}`,
    );
    const list = make("div", { className: "rows" });
    const { file, function: name } = members[0];
    return make(
      "section",
      { className: "card function" },
      make(
        "header",
        {},
        make(
          "h2",
          {},
          makeMutedText(`${rank}.`),
          " ",
          name || file,
          " ",
          name && makeMutedText(file),
        ),
        makeMutedText(kinds.join(", ")),
      ),
      list,
      paginate(list, faults, drawRow, 5, 50),
    );
  }
  const list = make("div");
  return [
    list,
    paginate(list, [...functions.entries()], ([i, members]) => drawFunction(members, i + 1), 25),
  ];
}

function drawOutcomes(experiments, state) {
  const groupings = [
    "file",
    "function",
    "model",
    ...(results.experiments.some((experiment) => experiment.workload) ? ["workload"] : []),
  ];
  const groupField = groupings.includes(state.by) ? state.by : "file";
  const outcomes = [...countOutcomes(experiments).keys()];
  const getKey = (experiment) =>
    groupField === "function"
      ? `${experiment.file}\n${experiment.function}`
      : experiment[groupField];
  const rows = [...groupBy(experiments, getKey).values()].map((members) => {
    const counts = countOutcomes(members),
      caught = members.filter((experiment) => experiment.caught).length;
    const scoredCount = members.length - (counts.get("error") ?? 0);
    return {
      first: members[0],
      counts,
      name: members[0][groupField],
      total: members.length,
      missed: scoredCount - caught,
      score: scoredCount ? (100 * caught) / scoredCount : null,
    };
  });
  const orderDescending = (getValue) => [(a, b) => getValue(b) - getValue(a), "descending"];
  const orders = new Map([
    ["name", [(a, b) => a.name.localeCompare(b.name), "ascending"]],
    ["score", [(a, b) => (a.score ?? 101) - (b.score ?? 101), "ascending"]],
    ["missed", orderDescending((row) => row.missed)],
    ["total", orderDescending((row) => row.total)],
    ...outcomes.map((outcome) => [outcome, orderDescending((row) => row.counts.get(outcome) ?? 0)]),
  ]);
  const sort = orders.has(state.sort) ? state.sort : "missed";
  rows.sort(orders.get(sort)[0]);
  const makeHeading = (key, label, className = "number") =>
    make(
      "th",
      { className, ariaSort: key === sort ? orders.get(key)[1] : null },
      make("a", { href: buildUrl({ sort: key }), id: `sort-${key}` }, label),
    );
  const makeCell = (text) => make("td", { className: "number" }, text);
  function drawRow({ first, name, counts, total, missed, score }) {
    const target =
      groupField === "file"
        ? { view: "source", source: name }
        : {
            view: "experiments",
            [groupField]: name,
            ...(groupField === "function" && { file: first.file }),
          };
    return make(
      "tr",
      {},
      make(
        "td",
        { className: "name" },
        name
          ? make("a", { href: buildUrl({ ...target, id: "" }) }, name)
          : groupField === "workload"
            ? "the tests"
            : "patches",
        groupField === "function" && [" ", makeMutedText(first.file)],
      ),
      makeCell(score === null ? "" : `${score.toFixed(1)}%`),
      make("td", { className: "share" }, makeBar(counts)),
      makeCell(formatCount(missed)),
      outcomes.map((outcome) => makeCell(counts.has(outcome) && formatCount(counts.get(outcome)))),
      makeCell(formatCount(total)),
    );
  }
  return [
    make(
      "nav",
      { className: "ways", ariaLabel: "Group by" },
      groupings.map((grouping) =>
        make(
          "a",
          {
            href: buildUrl({ by: grouping }),
            id: `by-${grouping}`,
            ariaCurrent: grouping === groupField,
          },
          `By ${grouping}`,
        ),
      ),
    ),
    makeTable(
      [
        makeHeading("name", groupField, ""),
        makeHeading("score", "score"),
        "",
        makeHeading("missed", "not caught"),
        ...outcomes.map((outcome) => makeHeading(outcome, makeBadge(outcome))),
        makeHeading("total", "all"),
      ],
      rows,
      drawRow,
    ),
  ];
}

async function drawSource(experiments, state) {
  const files = groupBy(experiments, (experiment) => experiment.file);
  const selected = results.byId.get(state.id);
  const ranked = results.ranking
    .flat()
    .map((index) => results.experiments[index])
    .filter(makeFilter(state));
  const file = [state.source, selected?.file, ranked[0]?.file, experiments[0].file].find((name) =>
    files.has(name),
  );
  const select = make(
    "select",
    { id: "source", ariaLabel: "File to show" },
    [...files].map(([name, members]) =>
      make(
        "option",
        { value: name, selected: name === file },
        `${name} (${formatCount(members.filter((experiment) => experiment.concern).length)} to look at, of ${formatCount(members.length)})`,
      ),
    ),
  );
  select.onchange = () => navigate({ source: select.value, id: "" });
  const members = files.get(file);
  const start = [selected, ...ranked].find((experiment) => experiment?.file === file) ?? members[0];
  return [
    make("div", { className: "ways", start }, select),
    await drawFile(file, members, start.line),
  ];
}

function drawExperiments(experiments) {
  const list = make("div", { className: "rows" });
  const drawRow = (experiment) =>
    makeOpenButton(
      [experiment],
      { className: "row" },
      makeBadge(experiment.outcome),
      drawFault("span", experiment, experiment.workload, experiment.test && `caught by ${experiment.test}`),
    );
  return make("div", { className: "card" }, list, paginate(list, experiments, drawRow, 100, 200));
}

function drawFault(tagName, experiment, ...details) {
  return make(
    tagName,
    { className: "what" },
    drawChange(experiment),
    make(
      "small",
      {},
      [
        formatLocation(experiment),
        experiment.function,
        experiment.kind === "code" && experiment.model,
        ...details,
      ]
        .filter(Boolean)
        .join(" · "),
    ),
  );
}

function drawProfiles(experiments, state) {
  const matchesFilter = makeFilter(state);
  const getMembers = (row) =>
    row.cells.map(({ index }) => results.experiments[index]).filter(Boolean);
  const rows = results.profiles.rows.filter(
    (row) => row.control || getMembers(row).some(matchesFilter),
  );
  const drawCell = ({ text, index }) => {
    const experiment = results.experiments[index];
    return make(
      "td",
      {},
      experiment
        ? makeOpenButton([experiment], { className: "cell" }, makeBadge(experiment.outcome, text))
        : makeMutedText(text),
    );
  };
  const start = rows
    .flatMap(getMembers)
    .find((experiment) => experiment.outcome === "anomaly" && matchesFilter(experiment));
  return [
    make(
      "p",
      { className: "quiet", start },
      "Each verdict, with the runs that it took. A control is the unchanged " +
        "program judged in the same way. Choose a cell for its profiles.",
    ),
    makeTable(["fault", ...results.profiles.workloads], rows, (row) =>
      make(
        "tr",
        {},
        row.control
          ? make("td", {}, makeMutedText(row.control))
          : drawFault("td", getMembers(row)[0]),
        row.cells.map(drawCell),
      ),
    ),
  ];
}

function drawLoad(experiments) {
  return makeTable(
    ["fault", "workload", "outcome", "what clients saw", "recovery"],
    experiments.filter((experiment) => experiment.served),
    (experiment) =>
      make(
        "tr",
        {},
        drawFault("td", experiment),
        make("td", {}, experiment.workload),
        make(
          "td",
          {},
          makeOpenButton([experiment], { className: "cell" }, makeBadge(experiment.outcome)),
        ),
        make("td", {}, experiment.reason),
        make("td", {}, experiment.recovery),
      ),
  );
}

// `panel` positions the detail panel: beside the view, or below it if charts need the full width.
const views = [
  { name: "next", title: "What to do next", draw: drawNextSteps, panel: "beside" },
  { name: "outcomes", title: "Outcomes", draw: drawOutcomes, panel: "none" },
  { name: "source", title: "Source", draw: drawSource, panel: "beside" },
  { name: "experiments", title: "Experiments", draw: drawExperiments, panel: "beside" },
  {
    name: "profiles",
    title: "Profiles",
    draw: drawProfiles,
    panel: "below",
    applies: () => results.profiles.rows.length,
  },
  {
    name: "load",
    title: "Load",
    draw: drawLoad,
    panel: "below",
    applies: () => results.experiments.some((experiment) => experiment.served),
  },
];
