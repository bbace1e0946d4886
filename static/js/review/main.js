// A screen of queues: which key or button does what.
import { $, $$, on } from "../dom.js";
import { get, reason } from "../http.js";
import { bindKeys } from "../keys.js";
import "../tabs.js";
import { afterJobs } from "../tray.js";
import { toast } from "../toasts.js";
import { Desk } from "./desk.js";
import * as form from "./form.js";

const desk = new Desk();
const complain = (error) => toast(reason(error), { isError: true });

async function previewTogether(parameters) {
  const response = await get(`${desk.urls}bulk/`, { ...desk.queue.view, ...parameters });
  $("#bulk").innerHTML = await response.text();
  $("#bulk").showModal();
}

on($("#actions"), "click", "[data-verdict]", ({ dataset }) => {
  desk.decide(dataset.verdict, dataset.option && { option: dataset.option });
});
on(document, "click", "#undo", () => desk.stepBack("undo"));
on(document, "click", "#more", () => desk.refresh({ wants: 50 }).catch(complain));
on(document, "click", "#accept-sure", () => previewTogether({ show: "sure" }).catch(complain));
on(document, "click", "[data-together]", ({ dataset }) => {
  const { everything, ticked } = desk.queue;
  const cards = everything ? {} : { cards: ticked.map(({ id }) => id).join(" ") };
  previewTogether({ verdict: dataset.together, ...cards }).catch(complain);
});
on($("#destination"), "click", ".choices button", ({ value }) => {
  const field = $("#destination input");
  desk.decide("accepted", value ? { to: value, name: "" } : { name: field.value });
  $("#destination").close();
  document.activeElement.blur();
});
on($("#card"), "keydown", "[name=name]", (field, event) => {
  if (event.key !== "Enter" || event.isComposing || event.repeat) return;
  event.preventDefault();
  desk.decide("accepted");
});
// A clicked button must not keep the focus, or the next Enter would press it again.
on(document, "click", "button", (button, event) => event.detail && button.blur());

bindKeys({
  j: () => desk.step(1),
  k: () => desk.step(-1),
  ArrowDown: () => form.step(1),
  ArrowUp: () => form.step(-1),
  ArrowRight: () => form.stepTick(1),
  ArrowLeft: () => form.stepTick(-1),
  e: () => $$("#edits > :not([data-verdict])").find((control) => control.offsetParent)?.click(),
  s: () => desk.queue.current && $("input", desk.queue.current.item).click(),
  z: () => desk.stepBack("undo"),
  "Control+z": () => desk.stepBack("undo"),
  Z: () => desk.stepBack("redo"),
});
for (let rank = 1; rank <= 10; rank++) bindKeys({ [rank % 10]: () => form.choose(rank - 1) });

afterJobs(desk.start().catch(complain), () => desk.refresh(), 200);
