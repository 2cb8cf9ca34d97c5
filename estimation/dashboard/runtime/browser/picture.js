// Saves a chart as a picture that can stand alone: under a title and a key, over a caption.
import { patch } from "./patch.js";
import { DASHES, MARKERS } from "./shapes.js";

const LEAST_WIDTH = 900;
const LEAST_HEIGHT = 320;
const EDGE = 20;
const MARK = 26; // the width of a key's sample
const TYPEFACE = "Arial, Helvetica, sans-serif"; // the page's own does not travel with a picture
const ruler = document.createElement("canvas").getContext("2d");

export async function savePicture(chart, format) {
  const { data, layout } = chart.figure.layout.meta.picture ?? chart.figure;
  const font = { ...chart.look.font, family: TYPEFACE };
  const paper = getComputedStyle(chart).getPropertyValue("--paper");
  const width = Math.max(chart.size.width, LEAST_WIDTH);
  const height = layout.height ?? Math.max(chart.size.height, LEAST_HEIGHT);
  const sheet = new Sheet(width, font);
  const title = titleOf(chart);
  sheet.write(title, 19, 700);
  sheet.key(data);
  const drawing = structuredClone({ data, layout: { ...layout, font, showlegend: false } });
  sheet.paste(await Plotly.toImage(drawing, { format: "svg", width, height, imageDataOnly: true }), height);
  sheet.write(layout.meta.description, 13);
  const svg = new Blob([sheet.finished(paper)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "png" ? await rasterized(svg) : svg);
  const stem = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 80);
  Object.assign(document.createElement("a"), { href, download: `${stem ?? "priorlab"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The page's heading, and for a chart in a tab that tab's name too.
function titleOf(chart) {
  const titled = chart.closest("[data-title]"); // on a page without a heading
  if (titled) return titled.dataset.title;
  const heading = chart.closest(":has(h2)").querySelector("h2:not(.controls *)");
  const tab = chart.closest(".tab")?.previousElementSibling.querySelector("[aria-expanded=true]");
  return [heading, tab].flatMap((each) => each?.textContent ?? []).join(" · ");
}

// Lays its parts out from the top down. Text is measured, so that none is cut off or overprinted.
class Sheet {
  parts = [];
  drawings = [];
  y = EDGE / 2;

  constructor(width, font) {
    Object.assign(this, { width, font });
  }

  measure(text, size, weight = 400) {
    ruler.font = `${weight} ${size}px ${this.font.family}`;
    return ruler.measureText(text).width;
  }

  text(text, x, size, weight = 400) {
    this.parts.push(["text", { x, y: this.y, "font-size": size, "font-weight": weight }, [text]]);
  }

  write(text, size, weight) {
    const lines = [""];
    for (const word of text.match(/\S{1,30}\s*/gu) ?? []) {
      if (this.measure(lines.at(-1) + word, size, weight) > this.width) lines.push("");
      lines.push(lines.pop() + word);
    }
    for (const line of lines) {
      this.y += 1.4 * size;
      this.text(line.trim(), EDGE, size, weight);
    }
    this.y += 6;
  }

  // Each name once, including those of shades, which the page's own key leaves out.
  key(traces) {
    let x = Infinity;
    const named = traces.filter(({ name }) => name).sort((one, other) => other.showlegend - one.showlegend);
    for (const [name, [trace]] of Map.groupBy(named, (each) => each.name)) {
      const label = new DOMParser().parseFromString(name, "text/html").body.textContent;
      const length = MARK + 6 + this.measure(label, 13);
      if (x + length > this.width + EDGE) [x, this.y] = [EDGE, this.y + 20];
      this.parts.push(sampleOf(trace, x, this.y - 4));
      this.text(label, x + MARK + 6, 13);
      x += length + 18;
    }
    this.y += 12;
  }

  paste(svg, height) {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    drawing.setAttribute("x", EDGE);
    drawing.setAttribute("y", this.y);
    this.drawings.push(drawing);
    this.y += height;
  }

  finished(paper) {
    const size = { width: this.width + 2 * EDGE, height: Math.ceil(this.y + EDGE / 2) };
    const words = ["g", { fill: this.font.color, "font-family": this.font.family }, this.parts];
    const holder = document.createElement("div");
    const viewBox = `0 0 ${size.width} ${size.height}`;
    patch(holder, [["svg", { ...size, viewBox }, [["rect", { ...size, fill: paper }], words]]]);
    holder.firstChild.append(...this.drawings);
    return new XMLSerializer().serializeToString(holder.firstChild);
  }
}

function sampleOf({ type, fillcolor, line, marker }, x, y) {
  if (fillcolor || type === "bar")
    return ["rect", { x, y: y - 6, width: MARK, height: 12, fill: fillcolor ?? marker.color }];
  if (!line) {
    const [symbol, fill] = [marker.symbol, marker.color].map((each) => [each].flat()[0]);
    return ["path", { d: (MARKERS[symbol] ?? MARKERS.circle)(x + MARK / 2, y, 5), fill }];
  }
  const dashes = DASHES[line.dash]?.map((length) => 2 * length).join(" ") || "none";
  return ["path", { d: `M${x},${y}h${MARK}`, stroke: line.color, "stroke-width": 3, "stroke-dasharray": dashes }];
}

async function rasterized(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
