// Passes input to Python and draws its replies. The exchange is described in protocol.py.
import { followReconnections, onLeaving, ownAddress, showQuery, visit } from "./address.js";
import { Banner } from "./banner.js";
import { drawChart, eraseCharts } from "./chart.js";
import { listen } from "./input.js";
import { Outbox, written } from "./outbox.js";
import { figuresIn, patch } from "./patch.js";
import { listenForShortcuts } from "./shortcuts.js";
import { Socket } from "./socket.js";

const MOST_IN_FLIGHT = 8;
const PATIENCE = 1000; // milliseconds without a word before asking again, and saying so
const TEXT_PAUSE = 45; // milliseconds between changes of text while a drag keeps moving
const CANCEL = "file:cancel";
const MORE = "download:more";

const read = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

class Panel {
  outbox = new Outbox();
  inFlight = []; // the last event of each unanswered request
  undrawn = []; // replies
  token = "";
  serial = 0;

  constructor() {
    this.root = document.createElement("div");
    this.root.className = "priorlab";
    this.content = this.root.appendChild(document.createElement("div"));
    this.banner = new Banner(this.root, () => this.emit(CANCEL, ""));
    this.socket = new Socket(
      (bytes) => this.fromSocket(read(bytes)),
      () => this.changeChannel(),
    );
    this.isHeld = listen(this.content, (...event) => this.emit(...event));
    listenForShortcuts(this.content, (name) => this.outbox.has(name));
    followReconnections(() => this.socket.isOpen || this.socket.connect(this.socketKey));
    onLeaving(() => {
      this.outbox.remove(({ name }) => name !== MORE); // they were meant for the state just left
      this.arriving = true; // until Streamlit has run the script, nothing may overtake it
    });
    setInterval(() => this.askAgain(), PATIENCE / 4);
  }

  get pending() {
    return this.outbox.events;
  }

  emit(name, value, manner = {}) {
    if (name === CANCEL || manner.file) this.outbox.remove((event) => event.file);
    if (!this.pending.length) this.heard = performance.now();
    this.outbox.add({ name, value, page: this.page, ...manner });
    this.root.ariaBusy = "true";
    if (!manner.dragging || this.inFlight.length < MOST_IN_FLIGHT) this.send();
    if (manner.file) this.tell();
  }

  send({ again = false } = {}) {
    const { batch } = this.outbox;
    const last = batch.at(-1)?.number;
    if (!last || (last === this.inFlight.at(-1) && !again)) return;
    this.sent = performance.now();
    this.inFlight.push(last);
    const request = { token: this.token, events: batch.map(written), url: ownAddress() };
    const isQuick = this.socket.isOpen && !this.arriving;
    if (isQuick) this.socket.send(request);
    // A socket can stay open and pass nothing. Streamlit sends only a value that has changed.
    if (!isQuick || this.socketSilent) this.setStateValue("request", { ...request, sent: this.sent });
    this.root.dataset.channel = isQuick && !this.socketSilent ? "socket" : "streamlit";
  }

  changeChannel() {
    this.socketSilent = false;
    this.root.dataset.channel = this.socket.isOpen ? "socket" : "streamlit";
    if (!this.socket.isOpen && this.inFlight.length) this.send({ again: true });
  }

  askAgain() {
    const now = performance.now();
    if (this.socket.isSending && this.pending[0]?.whole) this.heard = now;
    if (!this.pending.length || now - this.heard < PATIENCE) return;
    this.progress = null;
    this.tell();
    // Ever less often, and least of all with a piece of a file.
    const pause = this.pending[0].whole ? Infinity : this.sent - this.heard + PATIENCE;
    if (now - this.sent < Math.min(pause, 8 * PATIENCE)) return;
    this.socketSilent = this.socket.isOpen;
    this.send({ again: true });
  }

  fromSocket(message) {
    this.socketSilent = false;
    if (!message.progress) return this.receive(message);
    this.heard = performance.now();
    this.progress = message.progress;
    this.tell();
  }

  fromStreamlit(reply) {
    const mark = `${reply.key} ${reply.serial}`;
    if (mark === this.lastMark) return;
    this.lastMark = mark;
    this.arriving = false;
    if (reply.key !== this.key) {
      [this.key, this.socketKey, this.serial] = [reply.key, reply.socket && reply.key, 0];
      this.socket.connect(this.socketKey);
    }
    this.receive(reply);
  }

  receive(reply) {
    if (reply.serial <= this.serial) return;
    const restarted = reply.token !== this.token;
    const advanced = reply.acknowledged !== this.acknowledged;
    ({ token: this.token, serial: this.serial, acknowledged: this.acknowledged } = reply);
    if (restarted) this.outbox.rewind();
    if (restarted || advanced) [this.heard, this.progress] = [performance.now(), null];
    this.inFlight = restarted ? [] : this.inFlight.filter((number) => number > reply.acknowledged);
    const answered = this.outbox.remove(({ number }) => number <= reply.acknowledged);
    // A network bunches replies. Two that arrive in one frame of a drag get a frame each.
    this.undrawn = reply.dragging && this.pending.length ? [...this.undrawn.slice(-1), reply] : [reply];
    if (reply.address && answered.some(({ name }) => name !== MORE)) showQuery(reply.address);
    const effects = new Map(reply.effects);
    for (const event of answered) if (effects.has(event.number)) this.carryOut(effects.get(event.number), event);
    this.send();
    if (this.pending.length || reply.dragging) this.drawInNextFrame();
    else this.draw(); // the last word does not wait
  }

  carryOut({ save, say, visit: link }, { saved = [] }) {
    if (link) visit(link);
    if (say || save?.note) this.banner.note(say ?? save.note);
    if (!save) return;
    saved.push(new Blob([save.text]));
    if (save.ticket) return this.outbox.add({ name: MORE, value: save.ticket, saved });
    const href = URL.createObjectURL(new Blob(saved, { type: save.mime }));
    Object.assign(document.createElement("a"), { href, download: save.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  drawInNextFrame() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  draw() {
    if (!this.undrawn.length) return;
    const { view, dragging, page } = this.undrawn.shift();
    if (this.undrawn.length) this.drawInNextFrame();
    // Laying out text costs more than the curves do, and nobody reads 60 numbers a second.
    const textCanWait = dragging && this.pending.length && performance.now() - this.textAt < TEXT_PAUSE;
    const figures = textCanWait ? figuresIn(view) : [];
    if (figures.length && figures.length === this.charts.length)
      this.charts.forEach(([node], place) => drawChart(node, figures[place], dragging));
    else this.drawWhole(view, dragging);
    this.page = page;
    this.content.dispatchEvent(new Event("drawn"));
    this.root.ariaBusy = String(this.pending.length > 0);
    this.tell();
  }

  drawWhole(view, dragging) {
    [this.charts, this.textAt] = [[], performance.now()];
    patch(this.content, [view], {
      isHeld: (input) => this.outbox.has(input.name) || this.isHeld(input),
      figure: (...chart) => this.charts.push(chart),
      erase: eraseCharts,
    });
    // Charts come last, because they measure the page.
    for (const [node, figure] of this.charts) drawChart(node, figure, dragging);
    // A heading with data-arrive is brought into view when it first appears.
    const heading = this.content.querySelector("[data-arrive]");
    if (heading !== this.heading) heading?.scrollIntoView({ block: "nearest" });
    this.heading = heading;
  }

  // Say what the page is waiting for, if anything.
  tell() {
    const [first] = this.pending;
    const [share, step] = (first && this.progress) ?? [];
    const waited = first ? performance.now() - this.heard : 0;
    const isSending = first?.file && first !== first.whole.pieces.at(-1) && waited < 8 * PATIENCE;
    const isStale = waited >= PATIENCE && !isSending;
    this.root.classList.toggle("stale", isStale || Boolean(first && this.progress));
    if (isSending) this.banner.show("Sending the file…", { share: first.start / first.size, canCancel: true });
    else if (isStale) this.banner.show("Out of date: waiting for the server…");
    else if (step) this.banner.show(step, { share });
    else if (first?.saved) this.banner.show(`Downloading: ${Math.round(new Blob(first.saved).size / 2 ** 20)} MB so far…`);
    else this.banner.show(first && this.progress ? "Working…" : "");
  }
}

const panel = new Panel(); // one for all pages

// Mounted twice: once with no data, as the place to draw in, and once to carry the exchange.
export default function ({ parentElement, data, setStateValue }) {
  if (data) {
    panel.setStateValue = setStateValue;
    panel.fromStreamlit(read(data));
  } else if (panel.root.parentElement !== parentElement) parentElement.append(panel.root);
}
