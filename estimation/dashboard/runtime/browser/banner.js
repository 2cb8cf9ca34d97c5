// The line at the top of the window that says what the page is waiting for.
import { patch } from "./patch.js";

const NOTE_TIME = 12_000; // milliseconds

export class Banner {
  constructor(parent, onCancel) {
    this.node = parent.appendChild(document.createElement("p"));
    Object.assign(this.node, { className: "banner", role: "status" });
    this.node.addEventListener("click", ({ target }) => target.matches("button") && onCancel());
  }

  // With no text, it falls back on a recent note.
  show(text, { share, canCancel } = {}) {
    const shown = text || this.noted;
    const meter = share > 0 && ["progress", { value: Math.min(share, 1), "aria-label": "Progress" }];
    const cancel = canCancel && ["button", { type: "button" }, ["Cancel"]];
    patch(this.node, shown ? [shown, meter || "", cancel || ""] : [], { isHeld: () => false });
  }

  note(text) {
    this.noted = text;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.node.textContent === text) patch(this.node, []);
      this.noted = "";
    }, NOTE_TIME);
  }
}
