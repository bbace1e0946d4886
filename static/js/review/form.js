// The card on screen: its chosen option, its ticks and its name.
import { $, $$, on } from "../dom.js";

const card = $("#card");
const shown = (selector) => $$(selector, card).filter((one) => one.offsetParent);
const options = () => $$(".option:not([hidden])", card);
const chosen = () => $(".option[aria-selected=true]", card);
const reverseOf = ({ dataset }) => $$(".option[hidden]", card).find((each) => each.dataset.pair === dataset.pair);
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
  const all = $$(".option", card);
  for (const each of all) each.ariaSelected = each === option;
  options().forEach((each, place) => ($("kbd", each).textContent = place < 10 ? (place + 1) % 10 : ""));
  for (const part of $$("[data-after]", card)) part.toggleAttribute("hidden", all[part.dataset.after] !== option);
  if (option) for (const part of $$("[data-choice]", card)) part.textContent = option.dataset.label;
  $("[data-rename]")?.toggleAttribute("hidden", !shown("[name=name]").length);
  $("[data-tick]")?.toggleAttribute("hidden", !shown("[type=checkbox]").length);
  $("[data-reverse]")?.toggleAttribute("disabled", !reverseOf(option));
  $("[data-next-option]")?.toggleAttribute("disabled", options().length < 2);
  isChosen = true;
}

function reverse() {
  const [option, other] = [chosen(), reverseOf(chosen())];
  [option.hidden, other.hidden] = [true, false];
  select(other);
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
on($("#edits"), "click", "[data-next-option]", () => choose((options().indexOf(chosen()) + 1) % options().length));
on($("#edits"), "click", "[data-reverse]", reverse);
on($("#edits"), "click", "[data-tick]", () => stepTick(0));
