// The card on screen: its chosen option, its ticks and its name.
import { $, $$, on } from "../dom.js";

const card = $("#card");
const shown = (selector) => $$(selector, card).filter((one) => one.offsetParent);
const options = () => $$(".option", card);
const chosen = () => $(".option[aria-selected=true]", card);
let isTouched = false;

/** Whether the curator has changed anything on it. */
export const touched = () => isTouched || card.contains(document.activeElement);

export function draw(html) {
  card.innerHTML = html;
  const edits = $("template[data-edits]", card);
  $("#edits").replaceChildren(edits?.content ?? "");
  $("#actions").hidden = !edits;
  if (edits) select(chosen());
  isTouched = false;
}

function select(option) {
  options().forEach((each, place) => {
    each.ariaSelected = each === option;
    $$("[data-after]", card)[place].hidden = each !== option;
  });
  if (option) $("[data-choice]", card).textContent = option.dataset.label;
  $("[data-rename]").hidden = !shown("[name=name]").length;
  $("[data-tick]").hidden = !shown("[type=checkbox]").length;
  isTouched = true;
}

export function choose(place) {
  if (!options()[place]) return;
  select(options()[place]);
  chosen().scrollIntoView({ block: "nearest" });
}

export const step = (by) => choose(options().indexOf(chosen()) + by);

export function stepTick(by) {
  const boxes = shown("[type=checkbox]");
  boxes[Math.max(boxes.indexOf(document.activeElement) + by, 0)]?.focus();
}

export const answer = () => ({
  option: chosen()?.dataset.value ?? "",
  name: shown("[name=name]")[0]?.value ?? "",
  unticked: shown("[type=checkbox]:not(:checked)").map((box) => box.value).join(" "),
});

on(card, "click", ".option", select);
on(card, "input", "input", () => (isTouched = true));
on($("#edits"), "click", "[data-rename]", () => shown("[name=name]")[0].select());
on($("#edits"), "click", "[data-tick]", () => stepTick(0));
