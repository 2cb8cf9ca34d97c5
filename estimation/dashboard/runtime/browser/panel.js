// Passes input to Python and draws its replies. The exchange is described in protocol.py.
import { drawChart, eraseCharts } from "./chart.js";
import { listen } from "./input.js";
import { listenForShortcuts } from "./shortcuts.js";
import { patch } from "./patch.js";

const MOST_IN_FLIGHT = 8;
const PATIENCE = 1000; // milliseconds without a reply before asking again, and saying so

class Panel {
  lastNumber = 0;
  pending = [];
  inFlight = [];
  token = "";
  acknowledged = 0;

  constructor() {
    this.root = document.createElement("div");
    this.root.className = "priorlab";
    this.content = this.root.appendChild(document.createElement("div"));
    this.banner = this.root.appendChild(document.createElement("p"));
    this.banner.className = "banner";
    this.banner.role = "status";
    this.isHeld = listen(this.content, (...event) => this.emit(...event));
    listenForShortcuts(this.content, (name) => this.pending.some((event) => event.name === name));
    // Back and Forward leave the state that these events were meant for.
    addEventListener("popstate", () => (this.pending = []));
    setInterval(() => this.askAgain(), PATIENCE / 4);
  }

  emit(name, value, { dragging = false, typing = false } = {}) {
    if (!this.pending.length) this.heard = performance.now();
    // A slider's newer position makes the one before it pointless.
    const last = this.pending.at(-1);
    if (last?.dragging && last.name === name) this.pending.pop();
    this.pending.push({ number: ++this.lastNumber, name, value, dragging, typing, page: this.page });
    this.root.ariaBusy = "true";
    if (!dragging || this.inFlight.length < MOST_IN_FLIGHT) this.send();
  }

  send() {
    const events = this.pending.slice(0, 50);
    this.sent = performance.now();
    this.inFlight.push(events.at(-1).number);
    this.setStateValue("request", { token: this.token, events, url: ownAddress(), sent: this.sent });
  }

  askAgain() {
    const now = performance.now();
    if (!this.pending.length || now - this.heard < PATIENCE) return;
    this.banner.textContent = "Out of date: waiting for the server…";
    this.root.classList.add("stale");
    // Ever less often, as a request can carry a whole file.
    if (now - this.sent >= Math.min(this.sent - this.heard + PATIENCE, 8 * PATIENCE)) this.send();
  }

  receive(bytes) {
    const reply = JSON.parse(new TextDecoder().decode(bytes));
    const restarted = reply.token !== this.token;
    if (!restarted && reply.acknowledged < this.acknowledged) return;
    const answered = this.pending.filter((event) => event.number <= reply.acknowledged);
    this.pending = this.pending.slice(answered.length);
    for (const [number, effect] of reply.effects)
      if (answered.some((event) => event.number === number))
        effect.save ? save(effect.save) : visit(effect.visit);
    if (answered.length || restarted || reply.acknowledged > this.acknowledged)
      this.heard = performance.now();
    ({ token: this.token, acknowledged: this.acknowledged } = reply);
    this.inFlight = restarted ? [] : this.inFlight.filter((number) => number > reply.acknowledged);
    if (this.pending.length && this.inFlight.at(-1) !== this.pending.at(-1).number) this.send();
    this.reply = reply;
    // The last word is drawn at once. In a stream of replies, only the newest of each frame is.
    if (this.pending.length) requestAnimationFrame(() => this.draw());
    else this.draw();
  }

  draw() {
    if (!this.reply) return;
    const waiting = new Set(this.pending.map((event) => event.name));
    const charts = [];
    patch(this.content, [this.reply.view], {
      isHeld: (input) => waiting.has(input.name) || this.isHeld(input),
      figure: (...chart) => charts.push(chart),
      erase: eraseCharts,
    });
    // Charts come last, because they measure the page.
    for (const [node, figure] of charts) drawChart(node, figure, this.reply.dragging);
    this.content.dispatchEvent(new Event("drawn"));
    this.page = this.reply.page;
    this.reply = null;
    this.root.ariaBusy = String(waiting.size > 0);
    const current = !waiting.size || performance.now() - this.heard < PATIENCE;
    if (current && this.banner.textContent) {
      this.banner.textContent = "";
      this.root.classList.remove("stale");
    }
  }
}

// In a frame, Streamlit knows only the outer page's address. Community Cloud adds /~/+ to its frame's.
const ownAddress = () => location.origin + location.pathname.replace(/^\/~\/\+/, "");

function save({ name, mime, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: mime }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Streamlit follows the history. Its own switch_page would leave stray entries in it.
function visit(link) {
  const address = new URL(link, location.href);
  for (const [name, value] of new URLSearchParams(location.search))
    if (name.startsWith("embed")) address.searchParams.append(name, value);
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

const panel = new Panel(); // one for all pages

// Mounted twice: once with no data, as the place to draw in, and once to carry the exchange.
export default function ({ parentElement, data, setStateValue }) {
  if (data) {
    panel.setStateValue = setStateValue;
    panel.receive(data);
  } else if (panel.root.parentElement !== parentElement) parentElement.append(panel.root);
}
