// Describes a figure's traces as SVG, just as Plotly would draw them, in a fraction of its time.
// It knows the kinds of trace in charts/parts.py, and leaves any other figure to Plotly.
import { isSame } from "./patch.js";
import { DASHES, HATCHES, MARKERS, outlines, round } from "./shapes.js";

const KNOWN = {
  trace: "type mode x y xaxis yaxis line fill fillcolor marker text textposition textfont width opacity cliponaxis",
  line: "color dash width",
  marker: "color symbol size opacity pattern",
  pattern: "shape bgcolor fgcolor",
  textfont: "size color",
};
for (const part in KNOWN) KNOWN[part] = new Set(KNOWN[part].split(" "));
const NOT_DRAWN = /^(name|showlegend|legend|hover|[xy]hover|customdata|meta)/;
const ENTITIES = { amp: "&", lt: "<", gt: ">", nbsp: "\u00a0" };
const MARKUP = { b: { "font-weight": "bold" }, i: { "font-style": "italic" } };
const FAR = 1e5; // pixels; browsers give up on paths that stray much further

export function canPaint({ type, line, marker, textfont, fill, mode = "", ...trace }) {
  const known = (part, settings = {}) =>
    Object.keys(settings).every((key) => KNOWN[part].has(key) || NOT_DRAWN.test(key));
  const all = (setting, test) => [setting ?? []].flat().every(test);
  return (
    (type === "bar" ? trace.width && !trace.text : type === "scatter" && mode) &&
    Object.entries({ trace, line, marker, textfont, pattern: marker?.pattern }).every((each) => known(...each)) &&
    all(fill, (kind) => kind === "toself") &&
    all(line?.dash, (dash) => dash in DASHES) &&
    all(marker?.symbol, (symbol) => symbol in MARKERS) &&
    all(marker?.pattern?.shape, (shape) => shape in HATCHES) &&
    all(marker?.color, (colour) => typeof colour === "string") &&
    all(marker?.size, () => typeof marker.size === "number") &&
    (!mode.includes("text") || all(trace.text, (text) => !/<(?!\/?[bi]>|br>)\/?[a-z]/i.test(text)))
  );
}

// `scales` has each axis by its id, such as "y2". `look` belongs to the chart, and lasts for a
// drag. It keeps the traces last painted, of which most have not moved.
export function paint(traces, scales, look) {
  const layers = [];
  const ordered = ["bar", "scatter"].flatMap((type) => traces.filter((trace) => trace.type === type));
  look.painted = ordered.map((trace, place) => {
    const [across, up] = [scales[trace.xaxis ?? "x"], scales[trace.yaxis ?? "y"]];
    const box = { x: across.offset, y: up.offset, width: across.length, height: up.length };
    const [given, before] = [[trace, box, across.range, up.range], look.painted?.[place]];
    const parts = isSame(given, before?.given) ? before.parts : partsOf(trace, across, up, look, place);
    for (const [children, overflow = "hidden"] of parts) {
      const layer = { ...box, style: `overflow: ${overflow}; opacity: ${trace.opacity ?? 1}` };
      // Each layer costs the browser time, so neighbouring traces share one where they can.
      if (!trace.opacity && isSame(layer, layers.at(-1)?.[1])) layers.at(-1)[2] = layers.at(-1)[2].concat(children);
      else layers.push(["svg", layer, children]);
    }
    return { given, parts };
  });
  return layers;
}

// Each part is some elements, and whether they may overflow the axes.
function partsOf(trace, across, up, { id, weight, font }, place) {
  if (trace.type === "bar") return [[bars(trace, across, up, `${id}-${place}`)]];
  const [xs, ys] = [pixels(trace.x, across), pixels(trace.y, up)];
  const parts = trace.fill || trace.mode.includes("lines") ? [[strokes(trace, xs, ys, weight)]] : [];
  if (!/markers|text/.test(trace.mode)) return parts;
  // A point that is not cut off at the edge is left out once its centre has crossed it.
  const whole = trace.cliponaxis === false;
  const within = (at, { length }) => (whole ? at >= 0 && at <= round(length) : !Number.isNaN(at));
  const shown = [...xs.keys()].filter((i) => within(xs[i], across) && within(ys[i], up));
  const marks = trace.mode.includes("markers") ? markers(trace.marker, xs, ys, shown) : [];
  const labels = trace.mode.includes("text") ? shown.map((i) => label(trace, i, xs[i], ys[i], font)) : [];
  return [...parts, [[...marks, ...labels], whole ? "visible" : "hidden"]];
}

function numbers(array) {
  if (!array?.dtype) return Array.isArray(array) ? array.map((value) => value ?? NaN) : array;
  const text = atob(array.bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float64Array(bytes.buffer);
}

const pixel = (value, scale) =>
  Number.isFinite(value) ? round(Math.max(-FAR, Math.min(scale.toPixel(value), FAR))) : NaN;
function pixels(array, scale) {
  const values = numbers(array);
  const placed = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) placed[i] = pixel(values[i], scale);
  return placed;
}

const own = (setting, i) => (typeof setting === "object" ? setting[i] : setting);
// Translucent pieces darken where they overlap, but only if each is a path of its own.
const isTranslucent = (colour) => colour.startsWith("rgba");

function strokes({ mode, line, fill, fillcolor }, xs, ys, weight) {
  const pieces = outlines(xs, ys);
  const paths = [];
  if (fill) paths.push(["path", { class: "area", fill: fillcolor, d: pieces.map((d) => `${d}Z`).join("") }]);
  if (!mode.includes("lines")) return paths;
  const width = line.width * weight;
  const dashes = DASHES[line.dash ?? "solid"].map((length) => length * Math.max(width, 3));
  const style = `fill: none; stroke: ${line.color}; stroke-width: ${width}px; stroke-miterlimit: 2; stroke-dasharray: ${dashes.join() || "none"}`;
  for (const d of isTranslucent(line.color) ? pieces : [pieces.join("")])
    paths.push(["path", { class: "curve", style, d }]);
  return paths;
}

function markers({ color, symbol = "circle", size = 6, opacity = 1 }, xs, ys, shown) {
  const paths = [];
  for (const i of shown) {
    const [fill, last] = [own(color, i), paths.at(-1)?.[1]];
    const d = MARKERS[own(symbol, i)](xs[i], ys[i], size / 2);
    if (last?.fill === fill && opacity === 1 && !isTranslucent(fill)) last.d += d;
    else paths.push(["path", { class: "marker", fill, opacity: own(numbers(opacity), i), d }]);
  }
  return paths;
}

function label({ text, textposition = "middle center", textfont = {}, mode, marker }, i, x, y, font) {
  const size = own(textfont.size, i) ?? font.size;
  const lines = String(own(text, i) ?? "").split("<br>");
  const [vertical, horizontal] = own(textposition, i).split(" ");
  const down = { top: -1, middle: 0, bottom: 1 }[vertical];
  const right = { left: -1, center: 0, right: 1 }[horizontal];
  const clearance = mode.includes("markers") ? (marker.size ?? 6) / 1.6 + 1 : 0;
  const height = size * (1 + 1.3 * (lines.length - 1));
  const top = y + 0.75 * size + down * clearance + ((down - 1) * height) / 2;
  const style = `font: ${size}px ${font.family}; font-variant-numeric: normal; fill: ${own(textfont.color, i) ?? font.color}; white-space: pre`;
  const rows = lines.map((line, row) => ["tspan", { x: x + right * clearance, y: top + 1.3 * size * row }, spans(line)]);
  const anchor = ["end", "middle", "start"][right + 1];
  return ["g", { class: "textpoint" }, [["text", { style, "text-anchor": anchor }, rows]]];
}

function spans(line) {
  const open = [["", {}, []]];
  for (const piece of line.split(/(<\/?[bi]>)/)) {
    if (/^<\/[bi]>$/.test(piece)) open.length = Math.max(open.length - 1, 1);
    else if (/^<[bi]>$/.test(piece)) {
      const span = ["tspan", MARKUP[piece[1]], []];
      open.at(-1)[2].push(span);
      open.push(span);
    } else if (piece) open.at(-1)[2].push(unescaped(piece));
  }
  return open[0][2];
}

const unescaped = (text) =>
  text.replace(/&(?:#(\d{1,5})|(amp|lt|gt|nbsp));/g, (_, code, name) => ENTITIES[name] ?? String.fromCodePoint(code));

function bars({ x, y, width, marker: { color, pattern, opacity = 1 } }, across, up, id) {
  const [heights, widths] = [numbers(y), numbers(width)];
  const paths = Array.from(numbers(x), (centre, i) => {
    const [half, colour] = [own(widths, i) / 2, own(color, i)];
    let [left, right] = [pixel(centre - half, across), pixel(centre + half, across)];
    let [base, top] = [pixel(0, up), pixel(heights[i], up)];
    if (Number.isNaN(left + top) || base === top) return ["path", {}];
    if (!isTranslucent(colour)) [[left, right], [base, top]] = [visible(left, right), visible(base, top)];
    const d = `M${left},${base}V${top}H${right}V${base}Z`;
    return ["path", { class: "bar", d, opacity, fill: pattern ? `url(#${id})` : colour }];
  });
  if (!pattern) return paths;
  const [side, hatch] = HATCHES[pattern.shape](pattern.fgcolor);
  const tile = { width: side, height: side };
  const paper = ["rect", { ...tile, fill: pattern.bgcolor }];
  return [["pattern", { id, ...tile, patternUnits: "userSpaceOnUse" }, [paper, hatch]], ...paths];
}

// The edges of a thin bar move outward to whole pixels.
function visible(one, other) {
  const outward = (edge, from) => (Math.abs(edge - from) >= 2 ? edge : edge > from ? Math.ceil(edge) : Math.floor(edge));
  const moved = outward(one, other);
  return [moved, outward(other, moved)];
}
