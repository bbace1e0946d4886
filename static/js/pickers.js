// Dialogs, and the kind whose field finds choices as one types.
import { $, $$, on, pause } from "./dom.js";

on(document, "click", "[data-open]", (button) => {
  const dialog = document.getElementById(button.dataset.open);
  dialog.showModal();
  $("input[type=search], input[type=text]", dialog)?.select();
});

on(document, "mousedown", "dialog", (dialog, { clientX: x, clientY: y }) => {
  const box = dialog.getBoundingClientRect();
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) dialog.close();
});

// A choice that was abandoned must not go out with the form, nor Enter open the dialog again.
for (const picker of $$("dialog.picker:not(#palette)")) {
  picker.addEventListener("close", () => {
    $("input", picker).value = "";
    $(".choices", picker).replaceChildren();
    if (document.activeElement.matches("[data-open]")) document.activeElement.blur();
  });
}

function activate(picker, step) {
  const choices = $$(".choices > :is(a, button)", picker);
  const from = choices.findIndex((choice) => choice.matches(".active"));
  const next = choices[Math.min(Math.max(from + step, 0), choices.length - 1)];
  for (const choice of choices) choice.classList.toggle("active", choice === next);
  next?.scrollIntoView({ block: "nearest" });
}

on(document, "input", ".picker", (picker) => (picker.dataset.stale = ""));
on(document, "htmx:afterSwap", ".picker", (picker, { detail }) => {
  const field = $("input", picker);
  if (detail.requestConfig.parameters[field.name] === field.value) delete picker.dataset.stale;
  activate(picker, 0);
});

on(document, "keydown", ".picker > input", async (field, event) => {
  const picker = field.closest(".picker");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing || !(step || ["Enter", "Escape"].includes(event.key))) return;
  event.preventDefault();
  if (step) return activate(picker, step);
  if (event.key === "Escape") return picker.close();
  // Enter means the choices for what is typed, not those still on screen.
  while (picker.open && "stale" in picker.dataset) await pause(20);
  if (picker.open) $(".active", picker)?.click();
});
