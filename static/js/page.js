// What every page does.
import { $$, on } from "./dom.js";
import "./keys.js";
import "./pickers.js";
import { toast } from "./toasts.js";
import "./tray.js";

on(document, "change", "form[data-submit-on-change] select, input[data-submit-on-change]", (field) => {
  if (field.type !== "file" || field.files.length) field.form.requestSubmit();
});

// Typing in a field chooses the radio button that it belongs to.
on(document, "input", "[data-checks]", (field) => {
  $$("[type=radio]", field.form).find((radio) => radio.value === field.dataset.checks).checked = true;
});

// A second click while a form is on its way would do the same thing twice.
on(document, "submit", "form[method=post]", (form, event) => {
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of $$("form[aria-busy]")) form.ariaBusy = null;
  for (const field of $$("input[type=file]")) field.value = "";
});

document.addEventListener("click", ({ target }) => {
  for (const menu of $$(".menu[open]")) menu.open = menu.contains(target);
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => {
    toast("Termloom did not answer. Reload the page.", { isError: true });
  });
}

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
for (const time of $$("time")) time.textContent = format.format(new Date(time.dateTime));
