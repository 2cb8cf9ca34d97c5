// The events that no reply has acknowledged yet. Files and long texts go in pieces.
const PIECE = 1_500_000; // bytes
const LONG = 20_000; // characters
const MOST_EVENTS = 50;

export class Outbox {
  lastNumber = 0;
  events = [];

  has(name) {
    return this.events.some((event) => event.name === name);
  }

  // `value` is text, or a file's bytes.
  add({ value, ...event }) {
    // A slider's newer position makes the one before it pointless.
    const last = this.events.at(-1);
    if (last?.dragging && last.name === event.name) this.events.pop();
    const numbered = (rest) => ({ ...event, ...rest, number: ++this.lastNumber });
    if (typeof value === "string" && value.length < LONG) return this.events.push(numbered({ value }));
    const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
    const pieces = [];
    for (let start = 0; start < bytes.length || !start; start += PIECE)
      pieces.push(numbered({ start, size: event.size ?? bytes.length, whole: { bytes, pieces } }));
    this.events.push(...pieces);
  }

  remove(isUnwanted) {
    const removed = this.events.filter(isUnwanted);
    this.events = this.events.filter((event) => !isUnwanted(event));
    return removed;
  }

  // For a server that has lost the first pieces.
  rewind() {
    const [first] = this.events;
    if (first?.whole) this.events.unshift(...first.whole.pieces.filter(({ number }) => number < first.number));
  }

  // What the next request carries: at most one piece.
  get batch() {
    const piece = this.events.findIndex((event) => event.whole);
    return this.events.slice(0, Math.min(piece + 1 || Infinity, MOST_EVENTS));
  }
}

// An event as it is sent, without what only the browser needs.
export function written({ whole, saved, ...event }) {
  if (!whole) return event;
  const piece = whole.bytes.subarray(event.start, event.start + PIECE);
  let text = "";
  for (let at = 0; at < piece.length; at += 8192) text += String.fromCharCode.apply(null, piece.subarray(at, at + 8192));
  return { ...event, value: btoa(text) };
}
