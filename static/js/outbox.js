// Sends decisions one by one, in order, until the server has answered each.
// The screen moves on without waiting for it.
import { $, $$, pause } from "./dom.js";
import { post } from "./http.js";

const status = $("#saving");
const RETRY_MILLISECONDS = 1000;
const FAILURES_BEFORE_GIVING_UP = 3;
let tail = Promise.resolve();
let waiting = 0;

export const isIdle = () => waiting === 0;

/** `fields` is called when its turn comes. Resolves to the answer, which may hold an `error`. */
export function send(url, fields, onAnswer) {
  waiting += 1;
  for (const offer of $$("#toasts form")) offer.remove(); // It is no longer what `z` undoes.
  if (!status.matches(".trouble")) say("Saving…");
  tail = tail.then(async () => {
    const answer = await deliver(url, { ...fields(), request_id: newId() });
    waiting -= 1;
    say(waiting ? "Saving…" : answer.error ? "" : "Saved");
    await Promise.resolve(answer).then(onAnswer).catch(reportError);
  });
}

async function deliver(url, fields) {
  for (let failures = 0; ; await pause(RETRY_MILLISECONDS)) {
    const response = await post(url, fields).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (answer) return answer;
    if (response?.status === 403) return { error: "Not saved: you may not change this project." };
    if (response?.status === 404) return { error: "Not saved: this is no longer there." };
    if (response?.status === 500 && ++failures >= FAILURES_BEFORE_GIVING_UP) {
      return { error: "Not saved: the server failed. Its output has the details." };
    }
    const isSignedOut = response?.type === "opaqueredirect";
    const advice = isSignedOut ? "Sign in again in another tab." : "Trying again…";
    say(`${waiting} not saved yet. ${advice}`, true);
  }
}

function say(text, isTrouble = false) {
  status.textContent = text;
  status.classList.toggle("trouble", isTrouble);
}

// crypto.randomUUID is missing on plain HTTP.
const newId = () =>
  [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

addEventListener("beforeunload", (event) => waiting && event.preventDefault());
