// Searching the ontology. Results take the candidates' place until the field is cleared.
import { $ } from "../dom.js";
import { get, reason } from "../http.js";

export class Search {
  field = $("#search");
  #latest = Promise.resolve();

  constructor(urls, choice, onAccept) {
    Object.assign(this, { urls, choice });
    this.field.addEventListener("input", () => {
      // One request at a time; each asks for whatever is typed by then.
      this.#latest = this.#latest.then(() => this.#run());
    });
    this.field.addEventListener("keydown", async (event) => {
      if (event.isComposing || !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") return this.close();
      const typed = this.field.value;
      await this.#latest;
      if (this.field.value !== typed) return;
      if (event.key !== "Enter") choice.step(event.key === "ArrowDown" ? 1 : -1);
      else if (this.isOpen && !event.repeat) onAccept();
    });
  }

  get isOpen() {
    return $("#results")?.hidden === false;
  }

  close() {
    this.field.value = "";
    this.field.blur();
    if (this.isOpen) this.#show(null);
  }

  async #run() {
    const text = this.field.value.trim();
    if (!$("#results") || (this.isOpen && $("#results").dataset.text === text)) return;
    if (!text) return this.#show(null);
    try {
      const html = await (await get(`${this.urls}search/`, { q: text })).text();
      if (this.field.value.trim()) this.#show(html, text);
    } catch (error) {
      this.#show("");
      $("#results").textContent = reason(error);
    }
  }

  #show(html, text = "") {
    const results = $("#results");
    results.innerHTML = html ?? "";
    results.dataset.text = text;
    results.hidden = html === null;
    $("#candidates").hidden = html !== null;
    this.choice.select(this.choice.option ?? this.choice.options[0]);
  }
}
