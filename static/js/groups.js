// The Groups screen: ticking phrases, and moving them and groups by key or by dragging.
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
  for (const button of $$("[data-needs-ticks]")) button.disabled = !ticked;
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
  // Enter in a field would press the form's first button, which is a choice of the other dialog.
  on(form, "keydown", "[name=split], [type=checkbox]", (field, event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (field.name === "split" && field.value.trim()) form.requestSubmit();
  });
  on(form, "click", "#split button", (_, event) => form.elements.split.value.trim() || event.preventDefault());
  $("#split")?.addEventListener("close", () => (form.elements.split.value = ""));
}

on(document, "dragstart", "[data-group]", (link, { dataTransfer }) => {
  dataTransfer.setData("termloom/group", JSON.stringify(link.dataset));
});
on(document, "dragover", "[data-group], [data-top]", (link, event) => {
  const { types } = event.dataTransfer;
  if (!types.includes("termloom/group") && !(link.dataset.group && types.includes("termloom/phrases"))) return;
  event.preventDefault();
  link.classList.add("over");
});
on(document, "dragleave", ".row-link", (link) => link.classList.remove("over"));
on(document, "drop", "[data-group], [data-top]", (link, event) => {
  event.preventDefault();
  link.classList.remove("over");
  const [to, dragged] = [link.dataset.group ?? 0, event.dataTransfer.getData("termloom/group")];
  if (!dragged) {
    form.append(Object.assign(element("input"), { type: "hidden", name: "to", value: to }));
    return form.requestSubmit();
  }
  const { group, parents } = JSON.parse(dragged);
  if (group === to) return;
  const dropped = Object.assign($("#dropped"), { action: `${location.pathname}${group}/parent/` });
  dropped.elements.parents.value = parents;
  dropped.elements.to.value = to;
  dropped.requestSubmit();
});

on(document, "input", ".group-form", (editor) => editor.classList.add("edited"));
links[current]?.scrollIntoView({ block: "center" });
bindKeys({
  j: () => links[current + 1]?.click(),
  k: () => links[current - 1]?.click(),
  ArrowDown: () => focusPhrase(1),
  ArrowUp: () => focusPhrase(-1),
});
