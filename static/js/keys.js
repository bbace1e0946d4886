// A key runs what a script has bound to it, else presses the element with that `data-key`.
import { $, $$ } from "./dom.js";

const bound = new Map();
const FIELD = "input:not([type=checkbox], [type=radio], [type=file]), textarea, select";

export function bindKeys(actions) {
  for (const [key, action] of Object.entries(actions)) bound.set(key, action);
}

function nameOf(event) {
  // With Caps Lock on, `z` must not turn into redo.
  const letter = /^[a-z]$/i.test(event.key);
  const key = letter ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return `${isCommand ? "Control+" : ""}${event.altKey ? "Alt+" : ""}${key}`;
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || !event.key || $("dialog[open]")) return;
  const key = nameOf(event);
  if (event.target.matches(FIELD) && key !== "Control+k") {
    if (key === "Escape") event.target.blur();
    return;
  }
  if (key === "Enter" && event.target.matches("a, button, summary")) return;
  const control = $$("[data-key]").find((one) => one.dataset.key === key && one.offsetParent);
  if (!bound.has(key) && !control) return;
  event.preventDefault();
  // A key that is held down may move through a list, but never decide one.
  if (event.repeat && !/^(j|k|Arrow.*)$/.test(key)) return;
  // A message that offers a key is about the latest change, so it comes first.
  const offered = $$("#toasts [data-key]").find((one) => one.dataset.key === key);
  if (offered) offered.click();
  else if (bound.has(key)) bound.get(key)();
  else if (control.matches(FIELD)) control.select();
  else control.click();
});
