// Makes an element's children match a tree of [tag, attributes, children], touching only what differs.
const SVG = "http://www.w3.org/2000/svg";

// `hooks.isHeld(input)` guards what is in the user's hands, `hooks.figure(node, figure)` is told of
// each chart, and `hooks.erase(node)` of each node that goes.
export function patch(parent, children, hooks = {}) {
  let node = parent.firstChild;
  for (const child of children) {
    const isText = typeof child === "string";
    const identity = isText ? undefined : `${child[0]} ${child[1].name} ${"figure" in child[1]}`;
    if (!node || node.identity !== identity) {
      const fresh = isText ? new Text() : create(child[0], parent);
      fresh.identity = identity;
      if (node) hooks.erase?.(node);
      node ? node.replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    if (!isText) patchElement(node, child, hooks);
    else if (node.data !== child) node.data = child;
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

function patchElement(node, [, { value, figure, ...attributes }, children = []], hooks) {
  const before = node.described ?? {};
  for (const name in before) if (!(name in attributes)) node.removeAttribute(name);
  for (const name in attributes) {
    const setting = attributes[name];
    if (before[name] !== setting) node.setAttribute(name, setting === true ? "" : setting);
  }
  node.described = attributes;
  if (figure) hooks.figure(node, figure);
  else if (!attributes["data-frozen"]) patch(node, children, hooks);
  if (value !== undefined && node.value !== String(value) && !hooks.isHeld(node)) node.value = value;
  // An option's value falls back on its text, so it needs the attribute even when they are equal.
  if (node.tagName === "OPTION" && !node.hasAttribute("value")) node.value = value;
}
