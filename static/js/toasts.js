import { $, $$, element, on } from "./dom.js";

const toasts = $("#toasts");
const SECONDS_SHOWN = 12;

/** Show a message, with an optional button. News replaces older news; errors stay. */
export function toast(text, { isError = false, action, run } = {}) {
  for (const old of $$(".note", toasts)) {
    if (!old.matches(".error") || old.firstChild.textContent === text) old.remove();
  }
  const note = element("div", `note ${isError ? "error" : "success"}`, element("span", "", text));
  if (action) {
    const button = note.appendChild(element("button", "btn btn-sm btn-quiet", action));
    button.dataset.dismiss = "";
    button.addEventListener("click", run);
  }
  const close = note.appendChild(element("button", "btn-close"));
  close.dataset.dismiss = "";
  close.ariaLabel = "Close";
  toasts.append(note);
  if (!isError) fade(note);
}

function fade(note) {
  setTimeout(() => (note.matches(":hover") ? fade(note) : note.remove()), SECONDS_SHOWN * 1000);
}

on(toasts, "click", "[data-dismiss]", (button) => button.closest(".note").remove());
$$(".note:not(.error)", toasts).forEach(fade);
