// The card on screen: its chosen option, its ticks and its name.
import { $, $$, on } from "../dom.js";

const card = $("#card");
const shown = (selector) => $$(selector, card).filter((one) => one.offsetParent);
const options = () => $$(".option", card);
const chosen = () => $(".option[aria-selected=true]", card);
let isChosen = false; // By the curator, and not by default.

/** Draw the card again with more in it, keeping the curator's ticks, name and place. */
export function complete(html) {
  const fields = () => $$("input", card);
  const [before, focused] = [fields(), fields().indexOf(document.activeElement)];
  const place = isChosen ? options().indexOf(chosen()) : -1;
  draw(html);
  choose(place);
  fields().forEach((field, at) => {
    if (before.length === fields().length) Object.assign(field, { checked: before[at].checked, value: before[at].value });
  });
  fields()[focused]?.focus();
}

export function draw(html) {
  card.innerHTML = html;
  const edits = $("template[data-edits]", card);
  $("#edits").replaceChildren(edits?.content ?? "");
  $("#actions").hidden = !edits;
  if (edits) select(chosen());
  isChosen = false;
}

function select(option) {
  options().forEach((each, place) => {
    each.ariaSelected = each === option;
    $$("[data-after]", card)[place].hidden = each !== option;
  });
  if (option) $("[data-choice]", card).textContent = option.dataset.label;
  $("[data-rename]").hidden = !shown("[name=name]").length;
  $("[data-tick]").hidden = !shown("[type=checkbox]").length;
  isChosen = true;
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
  name: shown("[name=name]").find((field) => field.value !== field.defaultValue)?.value ?? "",
  unticked: shown("[type=checkbox]:not(:checked)").map((box) => box.value).join(" "),
});

on(card, "click", ".option", select);
on($("#edits"), "click", "[data-rename]", () => shown("[name=name]")[0].select());
on($("#edits"), "click", "[data-tick]", () => stepTick(0));
