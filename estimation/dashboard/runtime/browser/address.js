// The address bar. Streamlit follows it on every popstate, by running the page's script.
const SAME_PLACE = "same place";

// In a frame, Streamlit knows only the outer page's address. Community Cloud adds /~/+ to its frame's.
export const ownAddress = () => location.origin + location.pathname.replace(/^\/~\/\+/, "");

function push(link) {
  const address = new URL(link, location.href);
  for (const [name, value] of new URLSearchParams(location.search))
    if (name.startsWith("embed")) address.searchParams.append(name, value);
  history.pushState({}, "", address);
}

export function showQuery(parameters) {
  const wanted = new URLSearchParams(parameters);
  const shown = [...new URLSearchParams(location.search)].filter(([name]) => !name.startsWith("embed"));
  if (String([...wanted].sort()) !== String(shown.sort())) push(`${location.pathname}${wanted.size ? "?" : ""}${wanted}`);
}

// Streamlit's own switch_page would leave stray entries in the history.
export function visit(link) {
  push(link);
  dispatchEvent(new PopStateEvent("popstate"));
}

// Back, Forward, or a visit to another page.
export function onLeaving(act) {
  addEventListener("popstate", ({ state }) => state !== SAME_PLACE && act());
}

// Streamlit does not notice what we write in the address bar. It must be told before it reconnects,
// and then run the script, as a server that has restarted knows nothing of this tab.
export function followReconnections(onReturn) {
  const app = document.querySelector("[data-test-connection-state]");
  if (!app) return;
  let connected = true;
  new MutationObserver(() => {
    if (connected === (app.dataset.testConnectionState === "CONNECTED")) return;
    connected = !connected;
    dispatchEvent(new PopStateEvent("popstate", { state: SAME_PLACE }));
    if (connected) onReturn();
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}
