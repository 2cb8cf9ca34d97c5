// Where Plotly's axes lie on the screen. This is the only file that reads Plotly's internals.
const AXIS = /^([xy])axis(\d*)$/;

export const axisNames = (layout) => Object.keys(layout).filter((name) => AXIS.test(name));

// Each axis by its id, such as "y2": placed as Plotly drew it, but over the range in `layout`.
export function scalesOf(canvas, layout) {
  const scales = {};
  for (const name of axisNames(layout)) {
    const drawn = canvas._fullLayout[name];
    if (drawn) scales[name.replace("axis", "")] = scale(drawn, layout[name].range ?? drawn.range, drawn.type === "log");
  }
  return scales;
}

function scale({ _id: id, _offset: offset, _length: length }, range, isLog = false) {
  const [start, end] = id[0] === "y" ? [range[1], range[0]] : range;
  return {
    offset,
    length,
    range,
    toPixel: (value) => (length * ((isLog ? Math.log10(value) : value) - start)) / (end - start),
    toValue(pixel) {
      const place = start + (pixel * (end - start)) / length;
      return isLog ? 10 ** place : place;
    },
  };
}

// Slides the ticks and grid lines that Plotly drew to where `layout` puts their values. Gives the
// furthest that an end of an axis with ticks has moved, as a share of its length.
export function slideTicks(canvas, layout) {
  let furthest = 0;
  for (const name of axisNames(layout)) {
    const drawn = canvas._fullLayout[name];
    if (!drawn || !(drawn.showgrid || drawn.showticklabels)) continue;
    const [then, now] = [drawn.range, layout[name].range ?? drawn.range].map((range) => scale(drawn, range));
    const moved = (value) => now.toPixel(value) - then.toPixel(value);
    const share = Math.max(...drawn.range.map((end) => Math.abs(moved(end)))) / now.length;
    if (!share && !canvas.slid?.[name]) continue;
    canvas.slid = { ...canvas.slid, [name]: share };
    furthest = Math.max(furthest, share);
    for (const tick of canvas.querySelectorAll(`.${drawn._id}tick, .${drawn._id}grid`)) {
      const value = tick.__data__.x;
      const outside = Math.abs(now.toPixel(value) - now.length / 2) > now.length / 2 + 0.5;
      tick.style.translate = share ? `${name[0] === "y" ? "0 " : ""}${moved(value)}px` : "";
      tick.style.visibility = share && outside ? "hidden" : "";
    }
  }
  return furthest;
}

export const isPlain = (title) => /^[^<&]+$/.test(title.text);

// Rewords the titles that Plotly drew, which is all that plain ones need.
export function retitle(canvas, layout) {
  for (const name of axisNames(layout)) {
    const { title } = layout[name];
    const drawn = title && isPlain(title) && canvas.getElementsByClassName(name.replace("axis", "") + "title")[0];
    if (drawn && drawn.textContent !== title.text) drawn.textContent = title.text;
  }
}
