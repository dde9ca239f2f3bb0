// The layout around the views: the score, tabs, filters and keyboard shortcuts.

const report = document.getElementById("report");
const content = make("div", { id: "view" });
const panel = make("aside", {
  id: "detail",
  className: "card",
  tabIndex: -1,
  ariaLabel: "The selected experiment",
});
const layout = make("div", {}, content, panel);
const tabs = make("nav", { className: "tabs", ariaLabel: "Views" });
const search = make("input", {
  type: "search",
  id: "search",
  placeholder: "Search",
  ariaLabel: "Search",
});
const matchCount = make("span", { id: "matches", className: "quiet", role: "status" });
const clearButton = make("button", { type: "button", id: "clear" }, "Clear");
const filterSelects = new Map(),
  chips = new Map();
let selected,
  drawnViewUrl,
  renderQueue = Promise.resolve();

function drawScore() {
  const { extent, score, reachedScore, caught, judged, reached } = results.summary;
  const counts = countOutcomes(results.experiments);
  for (const [outcome, number] of counts)
    chips.set(
      outcome,
      make(
        "button",
        {
          type: "button",
          id: `only-${outcome}`,
          title: "Show only these",
          onclick() {
            const { outcome: old, view } = getState();
            const isListed =
              (view ?? "next") !== "next" ||
              results.experiments.some(
                (experiment) => experiment.concern && experiment.outcome === outcome,
              );
            navigate(
              old === outcome
                ? { outcome: "" }
                : { outcome, id: "", view: isListed ? view : "experiments" },
            );
          },
        },
        makeBadge(outcome),
        " ",
        make("b", {}, formatCount(number)),
      ),
    );
  return make(
    "section",
    { className: "card score", ariaLabel: "Summary" },
    make(
      "div",
      {},
      make("strong", { id: "score" }, score ?? "No score"),
      makeMutedText(`${formatCount(caught)} of ${formatCount(judged)} caught`),
      reachedScore &&
        reached < judged &&
        makeMutedText(`${reachedScore} of the ${formatCount(reached)} reached`),
    ),
    make(
      "div",
      {},
      makeMutedText(extent.replace(/\d{4,}/g, formatCount)),
      makeBar(counts),
      make("div", { className: "chips" }, [...chips.values()]),
    ),
  );
}

function drawFilters() {
  for (const name of filterNames) {
    const values = [...new Set(results.experiments.map((experiment) => experiment[name]))]
      .filter(Boolean)
      .sort();
    const select = make(
      "select",
      { id: `filter-${name}`, ariaLabel: `Only this ${name}`, hidden: values.length < 2 },
      make("option", { value: "" }, `Any ${name}`),
      values.map((value) => make("option", { value }, value)),
    );
    select.onchange = () => navigate({ [name]: select.value, id: "" });
    filterSelects.set(name, select);
  }
  search.oninput = () => navigate({ search: search.value, id: "" }, "replaceState");
  clearButton.onclick = () => {
    search.focus();
    navigate(Object.fromEntries([...filterNames, "search"].map((name) => [name, ""])));
  };
  return make(
    "div",
    { className: "filters", role: "search" },
    search,
    [...filterSelects.values()],
    matchCount,
    clearButton,
  );
}

// Marks and returns the view's button for the selected experiment, if it has one.
function markSelected() {
  let selectedButton;
  for (const button of content.querySelectorAll(".opens")) {
    const isCurrent = button.members.includes(selected);
    button.ariaCurrent = isCurrent || null;
    if (isCurrent) selectedButton = button;
  }
  return selectedButton;
}

async function drawView(view, state) {
  const experiments = results.experiments.filter(makeFilter(state));
  const isFiltered = [...filterNames, "search"].some((name) => state[name]);
  if (search.value !== (state.search ?? "")) search.value = state.search ?? "";
  for (const [name, select] of filterSelects) select.value = state[name] ?? "";
  for (const [outcome, chip] of chips) chip.ariaPressed = outcome === state.outcome;
  matchCount.textContent = isFiltered
    ? `${formatCount(experiments.length)} of ${formatCount(results.experiments.length)}`
    : "";
  clearButton.hidden = !isFiltered;
  layout.className = view.panel;
  const parts = experiments.length
    ? await view.draw(experiments, state)
    : makeNotice(
        isFiltered ? "No experiment matches." : "The campaign has no finished experiment.",
      );
  content.replaceChildren(...[parts].flat(Infinity).filter(Boolean));
}

async function drawPage() {
  const state = getState(),
    focused = document.activeElement;
  const availableViews = views.filter((view) => view.applies?.() ?? true);
  // If no experiment has a concern, default to a view with charts, if there is one.
  const view =
    availableViews.find(({ name }) => name === state.view) ??
    availableViews.find(({ panel }) => panel === "below" && !results.ranking.length) ??
    views[0];
  tabs.replaceChildren(
    ...availableViews.map(({ name, title }) =>
      make(
        "a",
        {
          id: `tab-${name}`,
          href: buildUrl({ view: name, id: "" }),
          ariaCurrent: name === view.name ? "page" : null,
        },
        title,
      ),
    ),
  );
  // Selecting an experiment does not redraw the view, so its pagination is preserved.
  const isNew = drawnViewUrl !== (drawnViewUrl = buildUrl({ id: "" }));
  if (isNew) await drawView(view, state);
  // A view may specify the initial selection; the default is its first experiment.
  selected =
    view.panel === "none"
      ? null
      : (results.byId.get(state.id) ??
        content.firstChild?.start ??
        content.querySelector(".opens")?.members[0]);
  const button = markSelected();
  const { parts = [], charts = [] } = selected ? await drawDetail(selected, state) : {};
  panel.hidden = !selected;
  panel.replaceChildren(...parts);
  panel.scrollTop = 0;
  for (const [figure, spec] of charts) fire.drawChart(figure, spec);
  const listing = button?.closest(".listing");
  if (isNew && listing) listing.scrollTop = button.offsetTop - listing.clientHeight / 3;
  else if (isNew && state.id) button?.scrollIntoView({ block: "nearest" });
  if (!focused.isConnected)
    (document.getElementById(focused.id) ?? button)?.focus({ preventScroll: true });
}

// Serialises renders, because drawing waits for data to be unpacked.
function scheduleRender() {
  report.ariaBusy = true;
  const currentRender = (renderQueue = renderQueue.catch(reportError).then(async () => {
    if (renderQueue !== currentRender) return;
    await drawPage();
    report.ariaBusy = renderQueue !== currentRender;
  }));
  return currentRender;
}

async function handleClick(event) {
  const button = event.target.closest(".opens");
  if (!button) return;
  await navigate({ id: button.members[0].id });
  // Keyboard activation has a click count of 0.
  if (!event.detail) panel.focus({ preventScroll: true });
  if (getComputedStyle(panel).position !== "sticky") panel.scrollIntoView();
}

function moveSelection(offset) {
  const buttons = [...content.querySelectorAll(".opens")];
  const next = buttons[buttons.indexOf(markSelected()) + offset];
  if (!next) return;
  next.focus();
  selected = next.members[0];
  navigate({ id: selected.id }, "replaceState");
}

const keyHandlers = new Map([
  ["/", () => search.select() ?? search.focus()],
  ["j", () => moveSelection(1)],
  ["k", () => moveSelection(-1)],
  ["Escape", () => markSelected()?.focus()],
]);

function handleKeyDown(event) {
  const isTyping = event.target.matches("input, select") && event.key !== "Escape";
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !keyHandlers.has(event.key))
    return;
  event.preventDefault();
  keyHandlers.get(event.key)();
}

loadResults().then(() => {
  const makeKeyLabel = (name) => make("kbd", {}, name);
  report.append(
    drawScore(),
    make("div", { className: "controls" }, tabs, drawFilters()),
    layout,
    make(
      "p",
      { className: "quiet keys" },
      makeKeyLabel("/"),
      " search · ",
      makeKeyLabel("j"),
      " ",
      makeKeyLabel("k"),
      " next, previous · ",
      makeKeyLabel("Enter"),
      " to the details · ",
      makeKeyLabel("Esc"),
      " back",
    ),
  );
  report.onclick = handleClick;
  document.onkeydown = handleKeyDown;
  window.onhashchange = scheduleRender;
  return scheduleRender();
});
