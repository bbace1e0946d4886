// Shows running jobs, and sends `jobs:changed` when one may have left new results.
import { $, $$, on, pause } from "./dom.js";
import { post } from "./http.js";

const tray = $("#tray");
let lastStates;

function show({ tray: html, latest }) {
  const fresh = tray.cloneNode();
  fresh.innerHTML = html;
  const states = `${latest} ${$$(".job", fresh).map((job) => job.id + job.className)}`;
  if (states === lastStates) {
    // Only the bars move, so that a button never vanishes under a click.
    const bars = $$(".job-progress", fresh);
    $$(".job-progress", tray).forEach((bar, place) => bar.replaceWith(bars[place]));
    return;
  }
  lastStates = states;
  tray.replaceChildren(...fresh.children);
  document.dispatchEvent(new Event("jobs:changed"));
}

/** Refreshes run one at a time, with a rest between. Those that pile up meanwhile count as one. */
export function afterJobs(started, refresh, restMilliseconds) {
  let refreshing = started;
  let isDue = false;
  document.addEventListener("jobs:changed", () => {
    if (isDue) return;
    isDue = true;
    refreshing = refreshing.then(() => {
      isDue = false;
      const refreshed = refresh().catch(() => {}); // The next change tries again.
      return Promise.all([refreshed, pause(restMilliseconds)]);
    });
  });
}

function connect(wait = 500) {
  const socket = new WebSocket(location.origin.replace("http", "ws") + tray.dataset.socket);
  socket.onmessage = ({ data }) => {
    wait = 500;
    show(JSON.parse(data));
  };
  socket.onclose = () => setTimeout(() => connect(Math.min(wait * 2, 10_000)), wait);
}

if (tray) {
  connect();
  on(tray, "click", "[data-post]", (button) => post(button.dataset.post));
}
