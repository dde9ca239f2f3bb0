// The results as objects, the navigation state, and the components that all
// views share. The scripts in this directory are concatenated into one.
"use strict";
const { make } = fire;

// The index that Html.cpp packs, once loadResults has run.
let results;

async function loadResults() {
  results = await fire.unpack("index");
  const { outcomes, concerns, models } = results.words;
  results.help = new Map(models);
  results.experiments = results.experiments.map(
    (
      [
        id,
        fault,
        workload,
        kind,
        model,
        file,
        line,
        name,
        change,
        before,
        outcome,
        concern,
        test,
        reason,
        recovery,
        served,
      ],
      index,
    ) => ({
      index,
      id,
      fault: fault || id,
      workload,
      kind,
      model,
      file,
      line,
      function: name,
      change,
      before,
      outcome: outcomes[outcome].name,
      caught: outcomes[outcome].caught,
      concern: concerns[concern],
      test,
      reason,
      recovery,
      served,
    }),
  );
  results.byId = new Map(results.experiments.map((experiment) => [experiment.id, experiment]));
}

const unpackCache = new Map();
function unpackOnce(name, transform = (value) => value) {
  if (!unpackCache.has(name)) unpackCache.set(name, fire.unpack(name).then(transform));
  return unpackCache.get(name);
}

async function loadDetails({ index }) {
  return (await unpackOnce(`details-${Math.floor(index / results.batch)}`))[index % results.batch];
}

// Returns the view, the filters and the selected experiment. They are stored in
// the URL fragment, so that links and the back button work.
const getState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function buildUrl(changes, baseState = getState()) {
  return `#${new URLSearchParams(Object.entries({ ...baseState, ...changes }).filter(([, value]) => value))}`;
}

function navigate(changes, historyMethod = "pushState") {
  history[historyMethod](null, "", buildUrl(changes));
  return scheduleRender();
}

const filterNames = ["outcome", "model", "file", "function", "workload"];

// Returns the predicate that selects the experiments to show.
function makeFilter(state) {
  const activeFilters = filterNames.filter((name) => state[name]);
  const terms = (state.search ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const getSearchText = (experiment) =>
    (experiment.text ??= [
      experiment.id,
      experiment.fault,
      `${experiment.file}:${experiment.line}`,
      experiment.function,
      experiment.model,
      experiment.change,
      experiment.workload,
      experiment.outcome,
      experiment.test,
      experiment.reason,
    ]
      .join("\n")
      .toLowerCase());
  return (experiment) =>
    activeFilters.every((name) => experiment[name] === state[name]) &&
    terms.every((word) => getSearchText(experiment).includes(word));
}

function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
  }
  return groups;
}

const formatCount = new Intl.NumberFormat("en").format;
const formatPlural = (number, noun) => `${formatCount(number)} ${noun}${number === 1 ? "" : "s"}`;
const makeMutedText = (...children) => make("span", { className: "quiet" }, children);
const makeNotice = (text) => make("p", { className: "notice" }, text);

// Every outcome has a symbol, so that colour is not the only indicator.
const outcomeSymbols = {
  "not-reached": "○",
  masked: "▲",
  anomaly: "◆",
  "wrong-output": "≠",
  detected: "✓",
  crash: "✕",
  hang: "∞",
  exhausted: "■",
  error: "!",
};
const makeSymbol = (outcome) =>
  make("span", { className: `sign ${outcome}`, ariaHidden: "true" }, outcomeSymbols[outcome]);
const makeBadge = (outcome, text = outcome) =>
  make("span", { className: "badge" }, makeSymbol(outcome), text);

// Maps each outcome that occurs in `experiments` to its count, in the standard order.
function countOutcomes(experiments) {
  const counts = new Map(results.words.outcomes.map(({ name }) => [name, 0]));
  for (const { outcome } of experiments) counts.set(outcome, counts.get(outcome) + 1);
  return new Map([...counts].filter(([, number]) => number));
}

function makeBar(counts) {
  const labels = [...counts].map(([outcome, number]) => `${formatCount(number)} ${outcome}`);
  return make(
    "div",
    { className: "bar", role: "img", ariaLabel: labels.join(", ") },
    [...counts].map(([outcome, number], i) =>
      make("span", { className: outcome, title: labels[i], style: `flex-grow: ${number}` }),
    ),
  );
}

// Draws a mutant's original and mutated text, or another fault's description.
function drawChange({ kind, change, before }) {
  if (kind !== "code" || !change.startsWith(`${before} -> `)) return make("code", {}, change);
  return make(
    "code",
    {},
    before,
    make("span", { className: "arrow" }, " → "),
    make("b", {}, change.slice(before.length + 4)),
  );
}

// Creates a button that opens an experiment. It represents all of `members`.
function makeOpenButton(members, fields, ...children) {
  const button = make("button", { type: "button", ...fields, members }, children);
  button.classList.add("opens");
  return button;
}

// Appends `items` to `list` one page at a time. Returns the button that appends the next page.
function paginate(list, items, drawItem, initialCount, pageSize = initialCount) {
  let visibleCount = 0;
  const moreButton = make("button", { type: "button", className: "more" });
  function appendItems(number) {
    const added = items.slice(visibleCount, (visibleCount += number)).map(drawItem);
    list.append(...added);
    const remaining = items.length - visibleCount;
    moreButton.hidden = remaining <= 0;
    moreButton.textContent =
      remaining > pageSize
        ? `Show ${pageSize} more of ${formatCount(remaining)}`
        : `Show ${remaining} more`;
    return added[0];
  }
  moreButton.onclick = () => {
    const firstAdded = appendItems(pageSize);
    markSelected();
    (firstAdded.querySelector("a, button") ?? firstAdded).focus();
  };
  appendItems(initialCount);
  return moreButton;
}

function makeTable(header, items, drawRow) {
  const body = make("tbody");
  const moreButton = paginate(body, items, drawRow, 100, 200);
  const head = header.map((cell) => (cell.nodeType ? cell : make("th", {}, cell)));
  return make(
    "div",
    { className: "card sheet" },
    make("table", {}, make("thead", {}, make("tr", {}, head)), body),
    moreButton,
  );
}
