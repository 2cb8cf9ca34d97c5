// Clicks elements on the user's behalf: those with data-keys, and those with data-dismiss.
const SLIDER_KEYS = /^(Arrow|Home$|End$)/; // a clicker's page keys must still work after a drag
const TAKES_KEYS = "input, textarea, select, [contenteditable], dialog, dialog *";

// `isWaiting(name)` says whether an element's last event is still unanswered.
export function listenForShortcuts(root, isWaiting) {
  // A second click on a switch that is already closing would open it again.
  const dismissers = () =>
    [...root.querySelectorAll("[data-dismiss]")].filter((each) => !isWaiting(each.getAttribute("name")));

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !event.key) return;
    const { key, target } = event;
    const closer = key === "Escape" && dismissers().at(-1);
    if (closer) return closer.click();
    const isTaken = target.type === "range" ? SLIDER_KEYS.test(key) : target.matches(TAKES_KEYS);
    if (isTaken || (["Enter", " "].includes(key) && target.matches("button, a"))) return;
    const chord = chordOf(event);
    const listed = (each) => !each.disabled && each.dataset.keys.toLowerCase().split(" ").includes(chord);
    const owner = [...root.querySelectorAll("[data-keys]")].find(listed);
    if (!owner) return;
    event.preventDefault();
    owner.click();
  });

  document.addEventListener(
    "click",
    ({ target, detail }) => {
      if (!detail) return; // not made by a pointer
      for (const closer of dismissers())
        if (!closer.contains(target) && !menuOf(closer)?.contains(target)) closer.click();
    },
    { capture: true },
  );
}

// As in "control+shift+z". Shift is not named where it only picks a sign, such as "?".
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isSign = /^[^\p{L} ]$/u.test(key);
  const held = [(ctrlKey || metaKey) && "control", altKey && "alt", shiftKey && !isSign && "shift"];
  return [...held.filter(Boolean), key === " " ? "space" : key.toLowerCase()].join("+");
}

// The menu that an element is in, or else the nearest one.
const menuOf = (node) => node && (node.closest(".menu") ?? node.querySelector(".menu") ?? menuOf(node.parentElement));
