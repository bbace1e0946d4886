// The Groups screen: ticking phrases, and moving them by key or by dragging.
import { $, $$, element, number, on } from "./dom.js";
import { bindKeys } from "./keys.js";

const form = $("#move");
const boxes = $$("input[name=phrase]");
const links = $$(".group-list .row-link");
const current = links.findIndex((link) => link.ariaCurrent);
let lastTicked = 0;

function showSelection(everything = false) {
  const ticked = boxes.filter((box) => box.checked).length;
  const total = Number(form.elements.total.value);
  form.elements.everything.value = everything ? "on" : "";
  $("#selected").textContent = ticked
    ? `${everything ? `All ${number(total)}` : ticked} selected`
    : $("#selected").dataset.idle;
  $("#select-everything").hidden = everything || ticked < boxes.length || ticked === total;
  $("#open-move").disabled = !ticked;
  $("#tick-page").checked = ticked === boxes.length;
  $("#tick-page").indeterminate = ticked > 0 && ticked < boxes.length;
}

function focusPhrase(step) {
  const from = boxes.indexOf(document.activeElement);
  boxes[Math.min(Math.max(from + step, 0), boxes.length - 1)]?.focus();
}

if (form) {
  addEventListener("pageshow", () => showSelection());
  showSelection();
  on(form, "click", "input[name=phrase]", (box, { shiftKey }) => {
    const place = boxes.indexOf(box);
    const [first, last] = [Math.min(place, lastTicked), Math.max(place, lastTicked)];
    if (shiftKey) for (const other of boxes.slice(first, last + 1)) other.checked = box.checked;
    lastTicked = place;
    showSelection();
  });
  on(form, "click", "#tick-page", ({ checked }) => {
    for (const box of boxes) box.checked = checked;
    showSelection();
  });
  on(form, "click", "#select-everything", () => showSelection(true));

  on(form, "dragstart", "tr[draggable]", (row, { dataTransfer }) => {
    if (!$("input", row).checked) $("input", row).click();
    dataTransfer.setData("termloom/phrases", "ticked");
  });
  on(document, "dragover", "[data-group]", (link, event) => {
    if (!event.dataTransfer.types.includes("termloom/phrases")) return;
    event.preventDefault();
    link.classList.add("over");
  });
  on(document, "dragleave", "[data-group]", (link) => link.classList.remove("over"));
  on(document, "drop", "[data-group]", (link, event) => {
    event.preventDefault();
    const to = { type: "hidden", name: "to", value: link.dataset.group };
    form.append(Object.assign(element("input"), to));
    form.requestSubmit();
  });
}

on(document, "input", ".group-form", (editor) => editor.classList.add("edited"));
links[current]?.scrollIntoView({ block: "center" });
bindKeys({
  j: () => links[current + 1]?.click(),
  k: () => links[current - 1]?.click(),
  ArrowDown: () => focusPhrase(1),
  ArrowUp: () => focusPhrase(-1),
});
