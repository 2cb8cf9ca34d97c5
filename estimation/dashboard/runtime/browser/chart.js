// Draws Python's figures in the page's own type and ink: at rest with Plotly, and during a drag
// with the painter, on Plotly's axes.
import { axisNames, isPlain, retitle, scalesOf, slideTicks } from "./axes.js";
import { canPaint, paint } from "./painter.js";
import { isSame, patch } from "./patch.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const TICK_PAUSE = 250; // milliseconds for which sliding ticks must rest, before Plotly chooses new ones
let lastId = 0;

const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width) {
      target.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      drawChart(target, target.figure, target.dragging);
    }
  }
});

// A chart that is scrolled out of sight is kept up to date only between drags.
const sightings = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    target.unseen = !isIntersecting;
    drawChart(target, target.figure, target.dragging);
  }
});

export function drawChart(node, figure, dragging) {
  if (!node.figure) {
    for (const observer of [resizes, sightings]) observer.observe(node);
    node.canvas = node.appendChild(document.createElement("div"));
    node.overlay = node.appendChild(document.createElement("div"));
    node.overlay.style.cssText = "position: absolute; inset: 0; pointer-events: none";
  }
  Object.assign(node, { figure, dragging });
  if (!node.size || (node.unseen && dragging)) return;
  if (!dragging || !node.look) node.look = lookOf(node);
  const { meta, ...layout } = { ...figure.layout, ...node.size, font: node.look.font, showlegend: false };
  const wanted = [layout, figure.data, node.look.weight];
  if (isSame(wanted, node.shown) && (dragging || !node.painted)) return;
  node.shown = wanted;
  clearTimeout(node.tickTimer);
  const framed = axisNames(layout).every((name) => layout[name].range);
  node.painted = Boolean(dragging) && framed && figure.data.every(canPaint);
  if (node.painted) paintOnAxes(node, figure.data, layout);
  else {
    plot(node, figure.data, layout);
    patch(node.overlay, []);
  }
  node.canvas.classList.toggle("painted", node.painted);
}

function lookOf(node) {
  const style = getComputedStyle(node);
  return {
    id: node.look?.id ?? `hatch${++lastId}`,
    weight: Number(style.getPropertyValue("--weight")),
    font: { color: style.color, family: style.fontFamily, size: parseFloat(style.fontSize) },
  };
}

// While the `datarevision` stays the same, Plotly takes the data as unchanged, and does far less.
function plot(node, data, layout, datarevision) {
  const [traces, ownLayout] = structuredClone([data, { ...layout, datarevision }]); // Plotly writes into what it is given
  traces.forEach((trace, place) => {
    if (trace.line) trace.line = { ...trace.line, width: trace.line.width * node.look.weight, simplify: false };
    // Plotly never gives text back to a point that once had none, unless the trace counts as new.
    const labelled = trace.mode?.includes("text") ? [trace.text].flat() : [];
    trace.uid = `t${place}x${labelled.map((text) => (text ? 1 : 0)).join("")}`;
  });
  Plotly.react(node.canvas, traces, ownLayout, CONFIG);
  slideTicks(node.canvas, layout);
  retitle(node.canvas, layout);
  node.plotted = frameOf(data, layout);
}

const panelsOf = (data) => [...new Set(data.map(({ xaxis = "x", yaxis = "y" }) => `${xaxis} ${yaxis}`))].sort();

// All that Plotly must draw again if it changes. Ticks can slide, and plain titles be reworded.
function frameOf(data, layout) {
  const slides = !layout.shapes && !layout.annotations;
  const follows = (key, value) => (key === "range" && slides) || (key === "title" && isPlain(value));
  return JSON.stringify([panelsOf(data), layout], (key, value) => (follows(key, value) ? 0 : value));
}

function paintOnAxes(node, data, layout) {
  function plotAxes() {
    const blanks = panelsOf(data).map((panel) => {
      const [xaxis, yaxis] = panel.split(" ");
      return { type: "scatter", mode: "none", x: [null], y: [null], xaxis, yaxis };
    });
    plot(node, blanks, layout, "blank");
  }

  if (node.plotted !== frameOf(data, layout)) plotAxes();
  retitle(node.canvas, layout);
  const moved = slideTicks(node.canvas, layout);
  // Further than this, the old ticks would crowd together or all have left.
  if (moved > 0.4) plotAxes();
  else if (moved) node.tickTimer = setTimeout(plotAxes, TICK_PAUSE);
  const layers = paint(data, scalesOf(node.canvas, layout), node.look);
  patch(node.overlay, [["svg", { ...node.size, style: "display: block" }, layers]]);
}

// Gives a function from a pointer event to its place in the first panel's units. It keeps to the
// axes as they are now: ones that gave way to the pointer would carry it ever further.
export function locator(node) {
  if (!node.plotted) return null;
  const { x, y } = scalesOf(node.canvas, node.figure.layout);
  return ({ clientX, clientY }) => {
    const box = node.getBoundingClientRect();
    const zoom = box.width / node.offsetWidth;
    const along = (scale, fromEdge) => {
      const pixel = fromEdge / zoom - scale.offset;
      const perPixel = Math.abs(scale.toValue(pixel + 0.5) - scale.toValue(pixel - 0.5)) / zoom;
      return { value: scale.toValue(pixel), perPixel, beyond: Math.max(-pixel, pixel - scale.length) };
    };
    return [along(x, clientX - box.left), along(y, clientY - box.top)];
  };
}

export function eraseCharts(node) {
  for (const chart of node.figure ? [node] : (node.querySelectorAll?.(".chart") ?? [])) {
    for (const observer of [resizes, sightings]) observer.unobserve(chart);
    clearTimeout(chart.tickTimer);
    if (chart.canvas) Plotly.purge(chart.canvas);
  }
}
