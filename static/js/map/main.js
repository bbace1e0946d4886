// The map: select phrases by drawing around them, and make them a group.
import { $, element, number, on } from "../dom.js";
import { get, reason } from "../http.js";
import { bindKeys } from "../keys.js";
import { afterJobs } from "../tray.js";
import { Plot } from "./plot.js";

const LISTED = 300;
const PAN_PIXELS = 80;
const canvas = $("#map canvas");
const plot = new Plot(canvas);
let everyPoint = [];
let groups = {};

async function load() {
  if (everyPoint.length) return;
  const answer = await get($("#map").dataset.url).then(
    (response) => response.json(),
    (error) => ({ message: reason(error) }),
  );
  $("#map-message").textContent = answer.message ?? "";
  if (answer.message) return;
  groups = answer.groups;
  everyPoint = answer.phrases.map(([id, group, text, x, y]) => {
    const colour = group && `oklch(${0.58 + (group % 3) * 0.07} 0.15 ${(group * 137.5) % 360})`;
    return { id, group, text, x, y, colour };
  });
  plot.view = JSON.parse(sessionStorage.getItem(location.pathname)) ?? plot.view;
  filter();
  canvas.dataset.ready = "";
}

function filter() {
  plot.points = everyPoint.filter(({ group }) => !(group && $("#only-ungrouped").checked));
  select([]);
}

function select(points) {
  plot.selected = new Set(points);
  const rows = points.slice(0, LISTED).map((point) => {
    const box = Object.assign(element("input"), { type: "checkbox", checked: true });
    box.addEventListener("change", () => {
      plot.selected[box.checked ? "add" : "delete"](point);
      showSelection();
    });
    const group = element("small", "", groups[point.group] ?? "ungrouped");
    return element("label", "", box, element("span", "", point.text), group);
  });
  const rest = points.length > LISTED ? [element("p", "", `and ${number(points.length - LISTED)} more`)] : [];
  $("#picked").replaceChildren(...rows, ...rest);
  $("#help").hidden = points.length > 0;
  showSelection();
}

function showSelection() {
  const { size } = plot.selected;
  $("#move").elements.phrase.value = [...plot.selected].map(({ id }) => id).join(" ");
  $("#selected").textContent = size ? `${number(size)} selected` : "Nothing selected";
  $("#open-move").disabled = !size;
  plot.draw();
}

function showTip(point) {
  $("#tip").hidden = !point;
  if (!point) return;
  const group = element("div", "muted small", groups[point.group] ?? "Ungrouped");
  $("#tip").replaceChildren(point.text, group);
  const left = Math.min(point.left + 12, canvas.clientWidth - $("#tip").offsetWidth);
  const top = Math.min(point.top + 12, canvas.clientHeight - $("#tip").offsetHeight);
  Object.assign($("#tip").style, { left: `${left}px`, top: `${top}px` });
}

canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener("pointerdown", ({ pointerId, button, offsetX, offsetY }) => {
  canvas.setPointerCapture(pointerId);
  plot.lasso = button === 0 ? [[offsetX, offsetY]] : [];
  showTip(null);
});
canvas.addEventListener("pointermove", ({ buttons, offsetX, offsetY, movementX, movementY }) => {
  if (!buttons) return showTip(plot.nearest(offsetX, offsetY));
  if (!plot.lasso.length) return plot.pan(movementX, movementY);
  plot.lasso.push([offsetX, offsetY]);
  plot.draw();
});
canvas.addEventListener("pointerleave", () => showTip(null));
canvas.addEventListener("pointerup", ({ shiftKey, offsetX, offsetY }) => {
  if (!plot.lasso.length) return;
  const isClick = plot.lasso.every(([x, y]) => Math.hypot(x - offsetX, y - offsetY) < 4);
  const clicked = plot.nearest(offsetX, offsetY);
  const isWith = (point) => point === clicked || (point.group && point.group === clicked?.group);
  const found = isClick ? plot.points.filter(isWith) : plot.inLasso();
  plot.lasso = [];
  select([...new Set([...(shiftKey ? plot.selected : []), ...found])]);
});
canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  plot.zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
});

on(document, "click", "[data-zoom]", ({ dataset }) => plot.zoom(Number(dataset.zoom)));
on(document, "click", "#whole", () => {
  plot.view = { x: 0.5, y: 0.5, zoom: 1 };
  plot.draw();
});
on(document, "change", "#only-ungrouped", filter);
on(document, "input", "#find", ({ value }) => {
  const words = value.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = ({ text }) => words.every((word) => text.toLowerCase().includes(word));
  select(words.length ? plot.points.filter(holds) : []);
});
on(document, "keydown", "#find", (field, { key }) => key === "Enter" && field.blur());
addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, JSON.stringify(plot.view)));
bindKeys({
  ArrowLeft: () => plot.pan(PAN_PIXELS, 0),
  ArrowRight: () => plot.pan(-PAN_PIXELS, 0),
  ArrowUp: () => plot.pan(0, PAN_PIXELS),
  ArrowDown: () => plot.pan(0, -PAN_PIXELS),
  Escape: () => select([]),
});

afterJobs(load(), load, 500);
