// Streamlit sends this file with every reply, so it only fetches the rest.
const address = (path) => new URL(`component/${path}`, location.href).href;
const load = (tag, properties) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror })),
  );
// Not awaited: WebKit hands a module that still waits to a second import, unfinished.
const loading = Promise.all([
  import(address("OURS/panel.js")),
  load("link", { rel: "stylesheet", href: address("OURS/style.css") }),
  load("script", { src: address("PLOTLY/plotly.min.js") }),
]);
export default (given) => void loading.then(([panel]) => panel.default(given));
