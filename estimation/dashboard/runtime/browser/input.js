// Turns what the user does into named events.
import { saveImage } from "./chart.js";

const TYPING_PAUSE = 600;
const KEY_PAUSE = 250; // arrow keys count as one drag until they rest this long

// Returns a test of whether an input is in the user's hands, and so must not be overwritten.
export function listen(root, emit) {
  let unsent = null; // { input, timer }: a value whose final event is still to come
  let pressed = null;

  function finish() {
    if (!unsent) return;
    const { input, timer } = unsent;
    clearTimeout(timer);
    unsent = null;
    emit(input.name, input.value);
  }

  function hold(input, pause) {
    if (unsent?.input !== input) finish();
    clearTimeout(unsent?.timer);
    unsent = { input, timer: pause && setTimeout(finish, pause) };
  }

  async function sendFile(input) {
    const [file] = input.files;
    // One byte past the limit is enough for Python to refuse it.
    if (file) emit(input.name, await file.slice(0, Number(input.dataset.limit) + 1).text());
    input.value = "";
  }

  root.addEventListener("pointerdown", ({ target }) => {
    if (target.type === "range") pressed = target;
  });
  for (const type of ["pointerup", "pointercancel", "touchend"])
    root.addEventListener(type, () => {
      if (pressed) finish();
      pressed = null;
    });
  root.addEventListener("input", ({ target }) => {
    if (target.type === "range") {
      hold(target, pressed === target ? 0 : KEY_PAUSE);
      emit(target.name, target.value, true);
    } else if (target.matches("input[type=text], textarea"))
      hold(target, "patient" in target.dataset ? 0 : TYPING_PAUSE);
  });
  root.addEventListener("change", ({ target }) => {
    if (target.type === "range" && pressed !== target) return;
    finish();
    if (target.type === "file") sendFile(target);
    else if (target.matches("select")) emit(target.name, target.value);
  });
  root.addEventListener("focusout", ({ target }) => target === unsent?.input && finish());
  root.addEventListener("click", (event) => {
    const target = event.target.closest("button, a[name]");
    if (!target || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    finish();
    const { copy, image } = target.dataset;
    if (copy) navigator.clipboard?.writeText(copy).then(() => flash(target));
    else if (image) saveImage(root.querySelector(".js-plotly-plot"), image);
    else emit(target.name, target.value ?? "");
  });
  // An element with data-every asks for a steady beat, as a play button does.
  root.addEventListener("drawn", () => {
    const beat = root.querySelector("[data-every]");
    if (!beat || beat.timer) return;
    beat.timer = setTimeout(() => {
      beat.timer = null;
      if (beat.isConnected) emit(beat.getAttribute("name"), "", true);
    }, beat.dataset.every);
  });

  return (input) => input === pressed || input === unsent?.input;
}

function flash(button) {
  button.toggleAttribute("data-done", true);
  setTimeout(() => button.removeAttribute("data-done"), 1500);
}
