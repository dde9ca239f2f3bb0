// Draws the page's charts (with Chart.js) and trees, and toggles the light and dark themes.
"use strict";
const fire = (() => {
  const root = document.documentElement;
  const getCssVariable = (name) => getComputedStyle(root).getPropertyValue(`--${name}`).trim();
  const readData = (name) => JSON.parse(document.getElementById(name).textContent);
  function createElement(tag, fields = {}, ...children) {
    const node = Object.assign(document.createElement(tag), fields);
    // Strings become text, never markup.
    for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
    return node;
  }
  const appendElement = (parent, ...args) => parent.appendChild(createElement(...args));

  async function decompressData(name) {
    const binary = atob(document.getElementById(name).textContent);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < bytes.length; ++i) bytes[i] = binary.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return JSON.parse(await new Response(stream).text());
  }

  const formatNumber = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 }).format;
  const formatCompact = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, notation: "compact" }).format;

  // Each series name gets a dash pattern and a marker as well as a colour.
  const dashes = [[], [7, 3], [2, 2], [9, 3, 2, 3]];
  const markers = ["circle", "triangle", "rect", "rectRot"];
  const styleIndices = new Map();
  function getSeriesStyle(name) {
    if (!styleIndices.has(name)) styleIndices.set(name, styleIndices.size);
    const styleIndex = styleIndices.get(name);
    return {
      colour: getCssVariable(`series-${styleIndex % 7}`), dash: dashes[styleIndex % 4],
      marker: markers[styleIndex % 4], glyph: "●▲■◆"[styleIndex % 4],
    };
  }
  const withAlpha = (colour, alpha) => Chart.helpers.color(colour).alpha(alpha).rgbString();

  function buildDatasets(spec) {
    return spec.series.flatMap((series, index) => {
      const { colour, dash, marker } = getSeriesStyle(series.name);
      const label = series.name;
      if (spec.kind === "bars") return { label, data: series.y, backgroundColor: colour };
      const toPoints = (values) => values.map((y, i) => ({ x: series.x[i], y }));
      const isGrouped = spec.series.filter((candidate) => candidate.name === label).length > 1;
      const isIsolatedPoint = ({ dataIndex: i }) => series.y[i - 1] == null && series.y[i + 1] == null;
      const line = {
        // Later series are dashed, so draw them on top.
        label, data: toPoints(series.y), stepped: series.stepped, order: -index,
        showLine: spec.kind === "lines",
        borderColor: withAlpha(colour, isGrouped ? 0.7 : 1), backgroundColor: colour,
        borderWidth: isGrouped ? 1.25 : 2, borderDash: dash, pointStyle: marker,
        pointRadius: spec.kind === "points" ? 3 : (point) => (isIsolatedPoint(point) ? 2 : 0),
      };
      if (!series.low.length) return line;
      const bandBoundary = {
        label, band: true, showLine: true, stepped: series.stepped, borderWidth: 0,
        pointRadius: 0, pointHoverRadius: 0, backgroundColor: withAlpha(colour, 0.2),
      };
      return [line, { ...bandBoundary, data: toPoints(series.low) },
              { ...bandBoundary, data: toPoints(series.high), fill: "-1" }];
    });
  }

  function buildScale(axis, overrides) {
    const formatPowerOfTen = (value) => (Math.abs(Math.log10(value) % 1) < 1e-9 ? formatNumber(value) : null);
    return {
      type: axis.log ? "logarithmic" : "linear",
      title: { display: !!axis.label, text: axis.label, color: getCssVariable("quiet") },
      grid: { color: getCssVariable("rule"), borderColor: getCssVariable("rule") },
      ticks: {
        color: getCssVariable("quiet"), includeBounds: false,
        ...(!axis.log && overrides.type !== "category" && {
          callback(value) { return (Math.abs(this.max) >= 1e5 ? formatCompact : formatNumber)(value); },
        }),
        ...(axis.log && {
          callback(value) { return this.max / this.min < 30 ? formatNumber(value) : formatPowerOfTen(value); },
        }),
      },
      ...overrides,
    };
  }

  const createSpanPlugin = (spans) => ({
    id: "spans", spans,
    beforeDatasetsDraw({ ctx, chartArea: area, scales: { x } }) {
      ctx.save();
      ctx.textBaseline = "top";
      for (const span of spans) {
        const left = Math.max(area.left, x.getPixelForValue(span.from));
        const right = Math.min(area.right, x.getPixelForValue(span.to));
        if (right < left) continue;
        ctx.fillStyle = getCssVariable("shade");
        ctx.fillRect(left, area.top, Math.max(1, right - left), area.height);
        ctx.fillStyle = getCssVariable("text");
        ctx.fillText(span.label, left + 4, area.top + 4);
      }
      ctx.restore();
    },
  });

  // Uses button elements because Chart.js's legend is not keyboard-accessible.
  function addLegend(parent, chart, spec) {
    const names = new Set(spec.series.map((series) => series.name));
    if (names.size < 2) return;
    const legend = appendElement(parent, "div", { className: "legend" });
    for (const name of names) {
      const button = appendElement(legend, "button", { type: "button", ariaPressed: "true" });
      const context = appendElement(button, "canvas", { width: 26, height: 10 }).getContext("2d");
      const { colour, dash, marker } = getSeriesStyle(name);
      context.strokeStyle = context.fillStyle = colour;
      if (spec.kind === "points") {
        Chart.helpers.drawPoint(context, { pointStyle: marker, radius: 4 }, 13, 5);
      } else {
        context.lineWidth = spec.kind === "bars" ? 10 : 2;
        context.setLineDash(spec.kind === "bars" ? [] : dash);
        context.stroke(new Path2D("M0 5h26"));
      }
      button.append(name);
      button.onclick = () => {
        const isVisible = button.ariaPressed === "false";
        button.ariaPressed = isVisible;
        chart.data.datasets.forEach((dataset, i) => {
          if (dataset.label === name) chart.setDatasetVisibility(i, isVisible);
        });
        chart.update();
      };
    }
  }

  // Draws the topology only: to scale, the leaf edges would be far longer than all others.
  function drawTree(figure, { title, leaves, edges }) {
    const rowHeight = 18, nodeCount = edges.length + 1;
    // A node's leaves occupy consecutive rows from firstRow; its height is in edges.
    const [leafCount, height, firstRow, assignedRows] = [0, 0, 0, 0].map(() => new Array(nodeCount).fill(0));
    leafCount.fill(1, 0, leaves.length);
    for (const [child, parent] of edges) {
      leafCount[parent] += leafCount[child];
      height[parent] = Math.max(height[parent], height[child] + 1);
    }
    const getX = (node) => 1 + 99 * (1 - height[node] / height.at(-1));
    const getY = (node) => rowHeight * (firstRow[node] + leafCount[node] / 2);
    let path = "";
    for (const [child, parent] of [...edges].reverse()) {
      firstRow[child] = firstRow[parent] + assignedRows[parent];
      assignedRows[parent] += leafCount[child];
      path += `M${getX(parent)} ${getY(parent)}V${getY(child)}H${getX(child)}`;
    }
    const appendSvgElement = (parent, tag, fields) => {
      const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
      for (const [name, value] of Object.entries(fields)) node.setAttribute(name, value);
      return node;
    };
    const tree = appendElement(figure, "div", { className: "tree" });
    const totalHeight = rowHeight * leaves.length;
    const svg = appendSvgElement(tree, "svg", {
      viewBox: `0 0 100 ${totalHeight}`, height: totalHeight, preserveAspectRatio: "none",
      role: "img", "aria-label": title,
    });
    appendSvgElement(svg, "path", { d: path });
    const rows = [];
    leaves.forEach(({ label, series }, leaf) => {
      const { colour, glyph } = getSeriesStyle(series);
      const marker = createElement("span", { style: `color: ${colour}`, ariaHidden: "true" }, glyph);
      rows[firstRow[leaf]] = createElement("li", {}, marker, label);
    });
    appendElement(tree, "ol", {}, rows);
  }

  const renderedFigures = new Map();

  // Replaces the content of a <figure> with a chart or a tree.
  function drawChart(figure, spec) {
    for (const [otherFigure, { chart }] of renderedFigures) {
      if (otherFigure !== figure && otherFigure.isConnected) continue;
      chart?.destroy();
      renderedFigures.delete(otherFigure);
    }
    figure.replaceChildren(createElement("figcaption", {}, spec.title));
    renderedFigures.set(figure, { spec, chart: (spec.kind === "tree" ? drawTree : drawPlot)(figure, spec) });
  }

  function drawPlot(figure, spec) {
    const isBarChart = spec.kind === "bars";
    const canvas = appendElement(appendElement(figure, "div", { className: "plot" }), "canvas",
                                 { role: "img", ariaLabel: spec.title });
    const lastX = Math.max(...spec.series.map((series) => series.x.at(-1) ?? -Infinity));
    const chart = new Chart(canvas, {
      type: isBarChart ? "bar" : "scatter",
      data: { labels: spec.categories, datasets: buildDatasets(spec) },
      plugins: [createSpanPlugin(spec.spans)],
      options: {
        animation: false, maintainAspectRatio: false, locale: "en",
        interaction: { mode: "nearest", intersect: false },
        scales: {
          x: buildScale(spec.x, isBarChart ? { type: "category" } : spec.kind === "lines" ? { max: lastX } : {}),
          y: buildScale(spec.y, { beginAtZero: !spec.y.log, grace: spec.y.label.startsWith("%") ? 0 : "4%" }),
        },
        plugins: {
          legend: { display: false },
          tooltip: {
            filter: (item) => !item.dataset.band,
            callbacks: {
              label: ({ dataset, parsed }) =>
                `${dataset.label}: ${formatNumber(parsed.y)}${isBarChart ? "" : ` at ${formatNumber(parsed.x)}`}`,
            },
          },
        },
      },
    });
    addLegend(figure, chart, spec);
    return chart;
  }

  function setDarkTheme(isDark) {
    root.classList.toggle("dark", isDark);
    for (const [figure, { spec }] of [...renderedFigures]) if (figure.isConnected) drawChart(figure, spec);
  }
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");
  darkSchemeQuery.onchange = () => setDarkTheme(darkSchemeQuery.matches);
  document.getElementById("theme").onclick = () => setDarkTheme(!root.classList.contains("dark"));
  setDarkTheme(darkSchemeQuery.matches);
  for (const figure of document.querySelectorAll("figure[data-chart]"))
    drawChart(figure, readData(figure.dataset.chart));

  return { data: readData, drawChart, make: createElement, unpack: decompressData };
})();
