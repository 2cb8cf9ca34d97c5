// The outlines of Plotly's curves, markers, dashes and hatches, for the painter.
const polygon = (...corners) => (x, y, r) =>
  `M${corners.map(([a, b]) => `${round(x + a * r)},${round(y + b * r)}`).join("L")}Z`;
const turned = (count, corners, start = 0) =>
  Array.from({ length: count }, (_, step) => start + (2 * Math.PI * step) / count).flatMap((angle) =>
    corners.map(([a, b]) => [
      a * Math.cos(angle) - b * Math.sin(angle),
      a * Math.sin(angle) + b * Math.cos(angle),
    ]),
  );
const ARM = [[-0.4, -1.2], [0.4, -1.2], [0.4, -0.4]];

const UNSEEN = 0.15; // pixels
const STRETCH = 128; // points thinned at a time, as a jagged line takes the square of their number

export const round = (pixels) => Math.round(100 * pixels) / 100;

// A path for each run of points between gaps. Drawing a line costs by the point, so those that
// would not move it by a visible part of a pixel are left out (Douglas and Peucker's method).
export function outlines(xs, ys) {
  function onward(first, last) {
    const [across, up] = [xs[last] - xs[first], ys[last] - ys[first]];
    const length = across * across + up * up || 1;
    let [furthest, most] = [0, UNSEEN ** 2];
    for (let i = first + 1; i < last; i++) {
      const [x, y] = [xs[i] - xs[first], ys[i] - ys[first]];
      const along = Math.max(0, Math.min((x * across + y * up) / length, 1));
      const distance = (x - along * across) ** 2 + (y - along * up) ** 2;
      if (distance > most) (furthest = i), (most = distance);
    }
    return furthest ? onward(first, furthest) + onward(furthest, last) : `L${xs[last]},${ys[last]}`;
  }

  const paths = [];
  for (let first = 0, end = 0; end < xs.length; first = ++end) {
    while (end < xs.length && !Number.isNaN(xs[end] + ys[end])) end++;
    let path = `M${xs[first]},${ys[first]}`;
    for (let at = first; at < end - 1; at += STRETCH) path += onward(at, Math.min(at + STRETCH, end - 1));
    if (end > first) paths.push(path);
  }
  return paths;
}

// Each gives a path from a centre and a radius.
export const MARKERS = {
  circle: (x, y, r) => `M${round(x + r)},${y}a${r},${r} 0 1 1 ${-2 * r},0a${r},${r} 0 1 1 ${2 * r},0Z`,
  square: polygon(...turned(4, [[1, 1]])),
  diamond: polygon(...turned(4, [[0, 1.3]])),
  cross: polygon(...turned(4, ARM)),
  x: polygon(...turned(4, ARM, Math.PI / 4)),
  "triangle-up": polygon([0, -1], [1.155, 0.5], [-1.155, 0.5]),
  "triangle-down": polygon([0, 1], [-1.155, -0.5], [1.155, -0.5]),
  pentagon: polygon(...turned(5, [[0, -1]])),
  hexagram: polygon(...turned(6, [[0, -1.32], [0.38, -0.66]])),
};

// In line widths, of which the least counts as 3 pixels.
export const DASHES = {
  solid: [],
  dot: [1, 1],
  dash: [3, 3],
  longdash: [5, 5],
  dashdot: [3, 1, 1, 1],
  longdashdot: [5, 2, 1, 2],
};

const PITCH = 8;
const COVER = 0.3;
const SIDE = PITCH * Math.SQRT2;
const RISING = `M${-SIDE},${SIDE}L${SIDE},${-SIDE}M0,${SIDE}L${SIDE},0M0,${2 * SIDE}L${2 * SIDE},0`;
const FALLING = `M0,${-SIDE}L${2 * SIDE},${SIDE}M0,0L${SIDE},${SIDE}M${-SIDE},0L${SIDE},${2 * SIDE}`;
const stripes = (d, width) => (stroke) => [SIDE, ["path", { d, stroke, "stroke-width": width }]];

// Each gives the side of a tile, and what is drawn on it in one colour.
export const HATCHES = {
  "/": stripes(RISING, PITCH * COVER),
  x: stripes(RISING + FALLING, PITCH * (1 - Math.sqrt(1 - COVER))),
  ".": (fill) => [
    PITCH,
    ["circle", { cx: PITCH / 2, cy: PITCH / 2, r: PITCH * Math.sqrt(COVER / Math.PI), fill }],
  ],
};
