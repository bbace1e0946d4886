// The pages of the Relations screen beside its queues: picking two groups for an edge.
import { $, on } from "./dom.js";
import { post, reason } from "./http.js";
import "./tabs.js";
import { toast } from "./toasts.js";

const form = $("#add-edge");
const opener = (end) => $(`[data-open=${end}]`, form);

/** Go to whatever the edge still lacks. */
function goOn() {
  const lacking = ["head", "tail"].find((end) => !form[end].value);
  if (lacking) opener(lacking).click();
  else form.sentence.focus();
  return !lacking;
}

async function add() {
  const response = await post(form.action, new FormData(form));
  const { error } = await response.json().catch(() => ({ error: "Not saved. Reload the page." }));
  if (error) throw new Error(error);
  location.reload();
}

on(document, "click", ":is(#head, #tail) .choices button", (choice) => {
  const picker = choice.closest("dialog");
  form[picker.id].value = choice.value;
  $("span", opener(picker.id)).textContent = $("span", choice).textContent;
  picker.close();
  goOn();
});

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (form.ariaBusy || !goOn()) return;
  form.ariaBusy = "true";
  add().catch((error) => {
    form.ariaBusy = null;
    toast(reason(error), { isError: true });
  });
});
