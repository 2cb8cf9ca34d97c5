// The quick channel. Where the server or a proxy has none, it never opens, and nothing is lost.
const FIRST_RETRY = 500; // milliseconds, doubling with each failure
const MOST_TRIES = 6;

export class Socket {
  constructor(onMessage, onChange) {
    Object.assign(this, { onMessage, onChange });
  }

  get isOpen() {
    return this.wire?.readyState === WebSocket.OPEN;
  }

  get isSending() {
    return this.isOpen && this.wire.bufferedAmount > 0;
  }

  // `key` names this tab's seat on the server. Without one, there is nothing to connect to.
  connect(key, failures = 0) {
    clearTimeout(this.retry);
    if (this.wire) Object.assign(this.wire, { onopen: null, onmessage: null, onclose: null }).close();
    this.wire = null;
    if (!key || failures >= MOST_TRIES) return;
    const address = new URL("live", location.href).href.replace(/^http/, "ws");
    this.wire = Object.assign(new WebSocket(address, ["priorlab", key]), {
      binaryType: "arraybuffer",
      onopen: () => this.onChange(),
      onmessage: ({ data }) => {
        failures = 0;
        this.onMessage(data);
      },
      onclose: () => {
        this.retry = setTimeout(() => this.connect(key, failures + 1), FIRST_RETRY * 2 ** failures);
        this.onChange();
      },
    });
  }

  send(request) {
    this.wire.send(JSON.stringify(request));
  }
}
