// Renders source code: whole files with their sites marked, and the excerpt around a fault.

const keywords = new Set(
  `alignas alignof asm auto bool break case catch char class co_await co_return
  co_yield concept const const_cast consteval constexpr constinit continue decltype default delete do
  double dynamic_cast else enum explicit extern false final float for friend goto if inline int long
  mutable namespace new noexcept nullptr operator override private protected public register
  reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct
  switch template this throw true try typedef typename union unsigned using virtual void volatile
  while`.split(/\s+/),
);

const tokenPattern = new RegExp(
  [
    /(\/\/.*|\/\*[^]*?(?:\*\/|$(?![^])))/,
    /(R"([^\s()\\]{0,16})\([^]*?(?:\)\3"|$(?![^]))|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\.)*'?|\d[\w.']*)/,
    /(^[ \t]*#[ \t]*\w+)/,
    /\w+/,
  ]
    .map((part) => part.source)
    .join("|"),
  "gm",
);

// Returns the tokens of each line as [text, kind].
function highlightSyntax(text) {
  const lines = [[]];
  function appendText(fragment, kind) {
    fragment.split("\n").forEach((part, i) => {
      if (i) lines.push([]);
      if (part) lines.at(-1).push([part, kind]);
    });
  }
  let position = 0;
  for (const { 0: fullText, 1: comment, 2: literal, 4: directive, index } of text.matchAll(
    tokenPattern,
  )) {
    const kind = comment
      ? "comment"
      : literal
        ? "literal"
        : (directive || keywords.has(fullText)) && "keyword";
    if (!kind) continue;
    appendText(text.slice(position, index));
    appendText(fullText, kind);
    position = index + fullText.length;
  }
  appendText(text.slice(position));
  return lines;
}

// Returns null if the results do not contain `file`.
async function loadSource(file) {
  const number = results.sources.indexOf(file);
  return number < 0
    ? null
    : unpackOnce(`source-${number}`, (text) => text.replace(/\n$/, "").split("\n"));
}

function drawSourceLine(number, className, marks, code) {
  return make(
    "div",
    { className: `line ${className}` },
    make("span", { className: "at" }, number),
    marks,
    make("code", {}, code),
  );
}

// One button for each outcome on a line.
function drawMarks(experiments) {
  const groups = groupBy(experiments, (experiment) => experiment.outcome);
  return [...countOutcomes(experiments)].map(([outcome, number]) => {
    const label = `Line ${experiments[0].line}: ${formatCount(number)} ${outcome}`;
    return makeOpenButton(
      groups.get(outcome),
      { className: "mark", title: label, ariaLabel: label },
      makeSymbol(outcome),
      number > 1 && formatCount(number),
    );
  });
}

// Draws a long file lazily, as each block approaches the viewport.
async function drawFile(file, experiments, target) {
  const blockSize = 250;
  const byLine = groupBy(experiments, (experiment) => experiment.line);
  const sourceLines = await loadSource(file);
  const lines = sourceLines
    ? (sourceLines.coloured ??= highlightSyntax(sourceLines.join("\n")))
    : [];
  const lineNumbers = sourceLines
    ? Array.from({ length: Math.max(sourceLines.length, experiments.at(-1).line) }, (_, i) => i + 1)
    : [...byLine.keys()];
  function drawLine(number) {
    const lineExperiments = byLine.get(number) ?? [];
    const code = (lines[number - 1] ?? []).map(([text, kind]) =>
      kind ? make("span", { className: kind }, text) : text,
    );
    return drawSourceLine(
      number,
      lineExperiments.some((experiment) => experiment.concern) ? "open" : "",
      make(
        "span",
        { className: "marks" },
        lineExperiments.length > 0 && drawMarks(lineExperiments),
      ),
      code,
    );
  }
  function fillBlock(block) {
    observer.unobserve(block);
    block.append(...block.lineNumbers.map(drawLine));
    block.style.height = "";
  }
  const listing = make("div", { className: "card listing" });
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target: block, isIntersecting } of entries)
        if (isIntersecting && !block.firstChild) fillBlock(block);
      markSelected();
    },
    { root: listing, rootMargin: "2000px" },
  );
  for (let first = 0; first < lineNumbers.length; first += blockSize) {
    const block = listing.appendChild(
      make("div", { lineNumbers: lineNumbers.slice(first, first + blockSize) }),
    );
    block.style.height = `calc(${block.lineNumbers.length} * var(--line))`;
    observer.observe(block);
    if (lineNumbers.length <= 6 * blockSize || block.lineNumbers.includes(target)) fillBlock(block);
  }
  return [
    !sourceLines &&
      makeNotice(
        "These results do not hold the source of this file, and it has changed since. " +
          "`fire run` stores it.",
      ),
    listing,
  ];
}

// Returns the lines that `edits` affect as [text, changed] fragments, applying them if `edited`.
function buildDiffSide(lines, edits, edited) {
  const sliceRange = (line, column, endLine, endColumn) => {
    const part = lines.slice(line - 1, endLine);
    if (part.length > endLine - line) part.push(part.pop().slice(0, endColumn - 1));
    return part.join("\n").slice(column - 1);
  };
  const rows = [[]];
  const appendText = (text, changed) =>
    text.split("\n").forEach((part, i) => {
      if (i) rows.push([]);
      if (part) rows.at(-1).push([part, changed]);
    });
  let position = [edits[0][0], 1];
  for (const [line, column, endLine, endColumn, text] of edits) {
    appendText(sliceRange(...position, line, column), false);
    appendText(edited ? text : sliceRange(line, column, endLine, endColumn), true);
    position = [endLine, endColumn];
  }
  appendText(sliceRange(...position, position[0], Infinity), false);
  return rows;
}

// Draws a mutant as a diff with context lines, or the site of another fault.
function drawExcerpt(lines, { edits, site }) {
  const context = 2,
    rows = [];
  const hunks = [];
  for (const edit of edits.length ? edits : [site]) {
    if (edit[0] === hunks.at(-1)?.at(-1)[2]) hunks.at(-1).push(edit);
    else hunks.push([edit]);
  }
  let nextLine = 1;
  const addContextLines = (from, to) => {
    for (nextLine = Math.max(nextLine, from); nextLine <= Math.min(to, lines.length); ++nextLine)
      rows.push([nextLine, "", [[lines[nextLine - 1]]]]);
  };
  hunks.forEach((hunk, i) => {
    const first = hunk[0][0],
      last = hunk.at(-1)[2];
    addContextLines(first - context, first - 1);
    buildDiffSide(lines, hunk, false).forEach((row, i) =>
      rows.push([first + i, edits.length ? "old" : "site", row]),
    );
    if (edits.length)
      for (const row of buildDiffSide(lines, hunk, true))
        if (row.some(([text]) => text.trim())) rows.push(["", "new", row]);
    nextLine = last + 1;
    addContextLines(nextLine, Math.min(last + context, (hunks[i + 1]?.[0][0] ?? Infinity) - 1));
  });
  // The panel is narrow, so remove the indentation common to all rows.
  const indent = rows.reduce((minimum, [, , row]) => {
    const start = row
      .map(([text]) => text)
      .join("")
      .search(/\S/);
    return start < 0 ? minimum : Math.min(minimum, start);
  }, Infinity);
  return make(
    "div",
    { className: "excerpt" },
    rows.map(([number, kind, row]) => {
      let skip = indent;
      return drawSourceLine(
        number,
        kind,
        make("span", { className: "side" }, { old: "−", new: "+", site: "›" }[kind]),
        row.map(([fullText, changed]) => {
          const text = fullText.slice(Math.max(skip, 0));
          skip -= fullText.length;
          return changed ? make("mark", {}, text) : text;
        }),
      );
    }),
  );
}

// Draws program output. If `isDiff`, highlights the added and removed lines.
function drawText(text, isDiff) {
  const getLineKind = (line) => ({ "-": "old", "+": "new" })[line[0]] ?? "";
  const fullText = text.replace(/\n$/, "");
  return make(
    "pre",
    { tabIndex: 0 },
    isDiff
      ? fullText
          .split("\n")
          .map((line) => make("div", { className: getLineKind(line) }, line || " "))
      : fullText,
  );
}
