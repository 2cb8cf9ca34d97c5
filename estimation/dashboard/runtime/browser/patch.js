// Makes the page match a tree of [tag, attributes, children], touching only what differs.
import { drawChart, eraseCharts } from "./chart.js";

export function patch(root, children, isHeld) {
  const charts = [];
  patchChildren(root, children, isHeld, charts);
  // Charts come last, because they measure the page.
  for (const [node, figure] of charts) drawChart(node, figure);
  root.dispatchEvent(new Event("drawn"));
}

function patchChildren(parent, children, isHeld, charts) {
  children.forEach((child, place) => {
    let node = parent.childNodes[place];
    const isText = typeof child === "string";
    const identity = isText ? undefined : `${child[0]} ${child[1].name} ${"figure" in child[1]}`;
    if (!node || node.identity !== identity) {
      const fresh = isText ? new Text() : document.createElement(child[0]);
      fresh.identity = identity;
      node ? eraseCharts(node).replaceWith(fresh) : parent.append(fresh);
      node = fresh;
    }
    if (!isText) patchElement(node, child, isHeld, charts);
    else if (node.data !== child) node.data = child;
  });
  while (parent.childNodes.length > children.length) eraseCharts(parent.lastChild).remove();
}

function patchElement(node, [, { value, figure, ...attributes }, children], isHeld, charts) {
  const before = node.described ?? {};
  for (const name in before) if (!(name in attributes)) node.removeAttribute(name);
  for (const [name, setting] of Object.entries(attributes))
    if (before[name] !== setting) node.setAttribute(name, setting === true ? "" : setting);
  node.described = attributes;
  if (figure) charts.push([node, figure]);
  else if (!attributes["data-frozen"]) patchChildren(node, children, isHeld, charts);
  if (value !== undefined && node.value !== String(value) && !isHeld(node)) node.value = value;
  // An option's value falls back on its text, so it needs the attribute even when they are equal.
  if (node.tagName === "OPTION" && !node.hasAttribute("value")) node.value = value;
}
