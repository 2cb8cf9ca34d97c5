// Makes an element's children match a tree of [tag, attributes, children], touching only what differs.
const SVG = "http://www.w3.org/2000/svg";

// `hooks.isHeld(input)` guards what is in the user's hands, `hooks.figure(node, figure)` is told of
// each chart, and `hooks.erase(node)` of each node that goes.
export function patch(parent, children, hooks = {}) {
  let node = parent.firstChild;
  for (const child of children) {
    const isText = typeof child === "string";
    if (!node || !(isText ? !node.described : isAlike(node.described, child))) {
      const fresh = isText ? new Text() : create(child[0], parent);
      if (node) hooks.erase?.(node);
      node ? node.replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    if (isText && node.data !== child) node.data = child;
    else if (!isText && node.described !== child) patchElement(node, child, hooks);
    node = node.nextSibling;
  }
  while (node) {
    const spare = node;
    node = node.nextSibling;
    hooks.erase?.(spare);
    spare.remove();
  }
}

function create(tag, parent) {
  const drawn = tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

const isAlike = (before, now) =>
  before?.[0] === now[0] && before[1].name === now[1].name && !before[1].figure === !now[1].figure;

function patchElement(node, description, hooks) {
  const [tag, attributes, children = []] = description;
  const { value, figure } = attributes;
  const before = node.described?.[1] ?? {};
  for (const name in before) if (!(name in attributes)) node.removeAttribute(name);
  for (const name in attributes) {
    const setting = attributes[name];
    if (before[name] !== setting && name !== "value" && name !== "figure")
      node.setAttribute(name, setting === true ? "" : setting);
  }
  node.described = description;
  if (figure) hooks.figure(node, figure);
  else if (!attributes["data-frozen"]) patch(node, children, hooks);
  if (value === undefined) return;
  // An option's value falls back on its text, so it needs the attribute even when they are equal.
  if (tag === "option" ? before.value !== value : node.value !== String(value) && !hooks.isHeld(node)) node.value = value;
}

// The figures that `patch` would tell of, in its order.
export function figuresIn(description) {
  if (typeof description === "string") return [];
  const [, { figure, "data-frozen": isFrozen }, children] = description;
  return figure ? [figure] : isFrozen ? [] : children.flatMap(figuresIn);
}

// Whether two values from JSON are equal throughout.
export function isSame(one, other) {
  if (one === other) return true;
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return false;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => isSame(one[key], other[key]));
}
