// Draws Python's figures with Plotly, in the page's own type and ink.
const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };

const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width) {
      target.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      drawChart(target, target.figure);
    }
  }
});

// A chart that is scrolled out of sight is kept up to date only between drags.
const sightings = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    target.unseen = !isIntersecting;
    drawChart(target, target.figure);
  }
});

export function drawChart(node, figure) {
  if (!node.figure) for (const observer of [resizes, sightings]) observer.observe(node);
  node.figure = figure;
  if (!node.size || (node.unseen && figure.layout.hovermode === false)) return;
  const style = getComputedStyle(node);
  const { color, fontFamily, fontSize } = style;
  const weight = Number(style.getPropertyValue("--weight"));
  const font = { color, family: fontFamily, size: parseFloat(fontSize) };
  const layout = { ...figure.layout, ...node.size, font, showlegend: false };
  const drawn = JSON.stringify([layout, figure.data, weight]);
  if (drawn === node.drawn) return;
  node.drawn = drawn;
  const canvas = node.firstChild ?? node.appendChild(document.createElement("div"));
  const [ownLayout, traces] = JSON.parse(drawn); // Plotly writes into what it is given
  traces.forEach((trace, place) => {
    if (trace.line) trace.line.width *= weight;
    // Plotly never gives text back to a point that once had none, unless the trace counts as new.
    const labelled = trace.mode?.includes("text") ? [trace.text].flat() : [];
    trace.uid = `t${place}x${labelled.map((text) => (text ? 1 : 0)).join("")}`;
  });
  Plotly.react(canvas, traces, ownLayout, CONFIG);
}

export function saveImage(canvas, format) {
  const paper = getComputedStyle(canvas).getPropertyValue("--st-background-color");
  const legend = { orientation: "h", y: 1.02, yanchor: "bottom" };
  const { width, height, margin } = canvas.layout;
  const layout = { ...canvas.layout, paper_bgcolor: paper, showlegend: true, legend };
  layout.margin = { ...margin, t: 48 };
  const options = { format, width, height: height + 40, filename: "priorlab" };
  Plotly.downloadImage({ data: canvas.data, layout }, { ...options, scale: format === "png" ? 2 : 1 });
}

export function eraseCharts(node) {
  for (const chart of node.querySelectorAll?.(".chart") ?? []) {
    for (const observer of [resizes, sightings]) observer.unobserve(chart);
    if (chart.firstChild) Plotly.purge(chart.firstChild);
  }
  return node;
}
