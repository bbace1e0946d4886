// The Align screen: which key or button does what.
import { $, on } from "../dom.js";
import { reason } from "../http.js";
import { bindKeys } from "../keys.js";
import { toast } from "../toasts.js";
import { afterJobs } from "../tray.js";
import { Desk } from "./desk.js";
import { Verdicts } from "./verdicts.js";

const REFRESH_MILLISECONDS = 700; // More often, refreshing would slow a quick curator's keys.

const desk = new Desk(() => verdicts.accept());
const verdicts = new Verdicts(desk);

const clicks = {
  "#accept": () => verdicts.accept(),
  "#add": () => verdicts.add(),
  "#reject": () => verdicts.reject(),
  "#no-term": () => verdicts.pass("no_term"),
  "#unsure": () => verdicts.pass("unsure"),
  "#undo": () => verdicts.stepBack("undo"),
  "#renew": async () => desk.reveal(await desk.cards.fetch(desk.card.row.id)),
  "[data-keep-steps]": (button) => desk.walk(desk.card.path.slice(0, button.dataset.keepSteps)),
  "[data-go-down]": () => desk.goDown(),
  "[data-withdraw]": (button) => verdicts.withdraw(button.dataset.withdraw),
};
for (const [selector, action] of Object.entries(clicks)) on($("#work"), "click", selector, action);
// A clicked button must not keep the focus, or the next Enter would press it again.
on(document, "click", "button", (button, event) => event.detail && button.blur());

bindKeys({
  j: () => desk.open(desk.list.place + 1),
  k: () => desk.open(desk.list.place - 1),
  ArrowDown: () => desk.choice.step(1),
  ArrowUp: () => desk.choice.step(-1),
  ArrowRight: () => desk.goDown(),
  ArrowLeft: () => desk.card?.path.length && desk.walk(desk.card.path.slice(0, -1)),
  t: () => desk.pane.focus(),
  z: () => verdicts.stepBack("undo"),
  "Control+z": () => verdicts.stepBack("undo"),
  Z: () => verdicts.stepBack("redo"),
  Escape: () => desk.search.close(),
});
for (let rank = 1; rank <= 10; rank++) bindKeys({ [rank % 10]: () => desk.choice.selectRank(rank) });

const started = desk.start().catch((error) => toast(reason(error), { isError: true }));
afterJobs(started, () => desk.refresh(), REFRESH_MILLISECONDS);
