// Turns what the user does into named events.
import { onLeaving } from "./address.js";
import { locator } from "./chart.js";
import { savePicture } from "./picture.js";

const TYPING_PAUSE = 600;
const KEY_PAUSE = 250; // arrow keys count as one drag until they rest this long
const SLACK = 4; // pixels that a click on a chart may slip, and may fall outside its panel
const DRAGGING = { dragging: true };

// Returns a test of whether an input is in the user's hands, and so must not be overwritten.
export function listen(root, emit) {
  let unsent = null; // { input, timer }: a value whose final event is still to come
  let pressed = null;
  let firstClicked = null;

  function finish() {
    if (!unsent) return;
    const { input, timer } = unsent;
    clearTimeout(timer);
    unsent = null;
    emit(input.name, input.value);
  }

  function hold(input, pause, then = finish) {
    if (unsent?.input !== input) finish();
    clearTimeout(unsent?.timer);
    unsent = { input, timer: pause && setTimeout(then, pause) };
  }

  async function sendFile(input) {
    const [file] = input.files;
    if (!file) return;
    root.parentElement.ariaBusy = "true";
    // Its size is enough for Python to refuse a file past the limit.
    const bytes = file.size > Number(input.dataset.limit) ? [] : await file.arrayBuffer();
    emit(input.name, new Uint8Array(bytes), { file: file.name, size: file.size });
    input.value = "";
  }

  root.addEventListener("pointerdown", (event) => {
    if (event.target.type === "range") pressed = event.target;
    const chart = event.target.closest(".chart[name][data-drag]");
    if (!chart || !event.isPrimary || event.button) return;
    finish();
    followOnChart(chart, event, emit);
  });
  for (const type of ["pointerup", "pointercancel", "touchend"])
    root.addEventListener(type, () => {
      if (pressed) finish();
      pressed = null;
    });
  root.addEventListener("input", ({ target }) => {
    if (target.type === "range") {
      hold(target, pressed === target ? 0 : KEY_PAUSE);
      emit(target.name, target.value, DRAGGING);
    } else if (target.matches("input[type=text], textarea[name]")) {
      const pause = "patient" in target.dataset ? 0 : TYPING_PAUSE;
      hold(target, pause, () => emit(target.name, target.value, { typing: true }));
    }
  });
  root.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Enter" && target.type === "text" && !isComposing) finish();
  });
  // Back and Forward leave the state that half-typed text was meant for.
  onLeaving(() => {
    clearTimeout(unsent?.timer);
    unsent = null;
  });
  root.addEventListener("change", ({ target }) => {
    if (target.type === "range" && pressed !== target) return;
    finish();
    if (target.type === "file") sendFile(target);
    else if (target.matches("select")) emit(target.name, target.value);
  });
  root.addEventListener("focusout", ({ target }) => target === unsent?.input && finish());
  root.addEventListener("click", (event) => {
    const target = event.target.closest("button, a[name], [data-keys], [data-dismiss]");
    // The first click of two can put another button under the pointer.
    const clicked = target && `${target.getAttribute("name")} ${target.value}`;
    if (event.detail === 1) firstClicked = clicked;
    if (!target || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.detail > 1 && (clicked !== firstClicked || "once" in target.dataset)) return;
    finish();
    const { copy, image, textOf } = target.dataset;
    if (copy) copyText(copy).then((done) => done && flash(target));
    else if (image) savePicture((target.closest("figure") ?? root).querySelector(".chart"), image);
    else emit(target.getAttribute("name"), (textOf ? document.getElementById(textOf) : target).value ?? "");
  });
  // A dialog is open for as long as the page has it. Escape is left to its data-dismiss.
  root.addEventListener("drawn", () => root.querySelector("dialog:not([open])")?.showModal());
  root.addEventListener("cancel", (event) => event.preventDefault(), { capture: true });
  // An element with data-every asks for a steady beat, as a play button does.
  root.addEventListener("drawn", () => {
    const beat = root.querySelector("[data-every]");
    if (!beat || beat.timer) return;
    beat.timer = setTimeout(() => {
      beat.timer = null;
      if (beat.isConnected) emit(beat.getAttribute("name"), "", DRAGGING);
    }, beat.dataset.every);
  });

  return (input) => input === pressed || input === unsent?.input;
}

// Sends "x0,y0,x,y,rx,ry": where the press began, where the pointer is, and the units in a pixel.
function followOnChart(chart, press, emit) {
  const locate = locator(chart);
  const start = locate?.(press);
  if (!start || start.some(({ beyond }) => beyond > SLACK)) return;
  press.preventDefault(); // or Plotly would lay its own cover over the page
  chart.setPointerCapture(press.pointerId);
  const name = chart.getAttribute("name");
  const following = new AbortController();
  let now = start;
  const send = (manner) => {
    const values = [...start, ...now].map(({ value }) => value);
    emit(name, [...values, ...now.map(({ perPixel }) => perPixel)].join(), manner);
  };
  const on = (type, act) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && act(event), {
      signal: following.signal,
      capture: true,
    });
  on("pointermove", (move) => {
    const distance = Math.hypot(move.clientX - press.clientX, move.clientY - press.clientY);
    if (!chart.isConnected || (now === start && distance < SLACK)) return;
    now = locate(move);
    send(DRAGGING);
  });
  for (const type of ["pointerup", "pointercancel"])
    on(type, () => {
      following.abort();
      if (type === "pointerup" || now !== start) send();
    });
}

// Browsers keep navigator.clipboard from pages served over plain http, as in many classrooms.
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const focused = document.activeElement;
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    box.style.cssText = "position: fixed; top: 0; opacity: 0";
    document.body.append(box);
    box.focus();
    box.select();
    const done = document.execCommand("copy");
    box.remove();
    focused?.focus();
    return done;
  }
}

function flash(button) {
  button.toggleAttribute("data-done", true);
  setTimeout(() => button.removeAttribute("data-done"), 1500);
}
