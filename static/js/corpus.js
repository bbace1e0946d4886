// The Corpus screen: tick and cross proposed phrases. Only those further down are reranked.
import { $, $$, element, number, on, pause } from "./dom.js";
import { get, reason } from "./http.js";
import { bindKeys } from "./keys.js";
import { isIdle, send } from "./outbox.js";
import { toast } from "./toasts.js";
import { afterJobs } from "./tray.js";

const urls = $("#corpus").dataset.url;
const STEADY = 3; // Rows after the current one that stay, since they may have been read.
const drawn = {};
const rows = [];
let place = 0;
let isStarted = false; // Until the curator answers or moves, the whole list may change.

function point(to) {
  rows[place]?.item.removeAttribute("aria-current");
  place = Math.min(Math.max(to, 0), Math.max(rows.length - 1, 0));
  rows[place]?.item.setAttribute("aria-current", "true");
  rows[place]?.item.scrollIntoView({ block: "nearest" });
}

function show(row, sign) {
  row.sign = sign;
  for (const button of $$("[data-sign]", row.item)) button.ariaPressed = button.dataset.sign === sign;
}

async function refresh() {
  const answer = await (await get(`${urls}proposals/`)).json();
  for (const part of ["marks", "notice"]) {
    // The token differs every time, and redrawing would close a file chooser.
    const content = answer[part].replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
    if (drawn[part] !== content) $(`#${part}`).innerHTML = answer[part];
    drawn[part] = content;
  }
  $("#harvest").hidden = !answer.ripe;
  $("#harvest span").textContent = `Add ${number(answer.ripe)} to the project`;
  const last = Math.max(place + STEADY, rows.findLastIndex((row) => row.sign));
  for (const row of rows.splice(isStarted ? last + 1 : 0)) row.item.remove();
  for (const row of answer.rows.filter(({ key }) => !rows.some((kept) => kept.key === key))) {
    row.item = $("#proposals").appendChild(Object.assign(element("li"), { innerHTML: row.html }));
    rows.push(row);
  }
  $("#actions").hidden = !rows.length;
  $("#proposals").dataset.known = answer.known;
  rows[place]?.item.setAttribute("aria-current", "true");
}

function mark(sign) {
  const row = rows[place];
  if (!row) return;
  const before = row.sign;
  show(row, sign);
  step(1);
  const fields = { sign, score: row.score, spellings: row.spellings.join("\t") };
  if (sign === before) return;
  send(`${urls}mark/`, () => fields, ({ error }) => {
    if (!error) return;
    show(row, before);
    toast(error, { isError: true });
  });
}

function step(by) {
  isStarted = true;
  point(place + by);
}

function stepBack(direction) {
  send(`${urls}${direction}/`, Object, ({ error, summary, signs = {} }) => {
    toast(error ?? summary);
    for (const row of rows.filter(({ key }) => Object.hasOwn(signs, key))) {
      show(row, signs[row.key]);
      point(rows.indexOf(row));
    }
  });
}

on($("#proposals"), "click", "li", (item, { target }) => {
  step(rows.findIndex((row) => row.item === item) - place);
  const button = target.closest("[data-sign]");
  if (button) mark(button.dataset.sign);
  button?.blur();
});
// Ticks that are on their way belong in it too.
$("#harvest button").addEventListener("click", async (event) => {
  event.preventDefault();
  while (!isIdle()) await pause(20);
  $("#harvest").requestSubmit();
});
bindKeys({
  Enter: () => mark("tick"),
  x: () => mark("cross"),
  j: () => step(1),
  k: () => step(-1),
  ArrowDown: () => step(1),
  ArrowUp: () => step(-1),
  z: () => stepBack("undo"),
  Z: () => stepBack("redo"),
});
afterJobs(refresh().catch((error) => toast(reason(error), { isError: true })), refresh, 300);
