// The list of suggestions. It never reorders: new ones join at the end, and decided ones stay.
import { $, $$, element, number, on } from "../dom.js";
import { get } from "../http.js";

const LISTED = 50;
const MOST_CHECKED = 1000; // Ids that fit in an address.
const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(Math.min(share, 0.99) * 100)}%`);

export class Queue {
  rows = [];
  current = null;
  total = 0;
  /** All that the filter shows is selected, listed or not. */
  everything = false;

  constructor(urls, onPick) {
    this.urls = urls;
    this.view = Object.fromEntries(new FormData($("#view")));
    on($("#rows"), "click", "li", (item, { target }) => {
      if (target.matches("input")) this.#showSelection();
      else onPick(this.rows.find((row) => row.item === item));
    });
    $("#tick-all").addEventListener("click", ({ target }) => {
      for (const row of this.open) $("input", row.item).checked = target.checked;
      this.#showSelection();
    });
    $("#select-everything").addEventListener("click", () => this.#showSelection(true));
  }

  get open() {
    return this.rows.filter((row) => !row.verdict);
  }

  get ticked() {
    return this.open.filter((row) => $("input", row.item).checked);
  }

  /** The open rows after the current one, then those that were skipped. */
  get ahead() {
    const place = this.rows.indexOf(this.current);
    return [...this.rows.slice(place + 1), ...this.rows.slice(0, Math.max(place, 0))].filter(
      (row) => !row.verdict,
    );
  }

  /** Rows that are open but no longer hold are dropped, unless current. Returns the answer. */
  async load({ also = 0, wants } = {}) {
    const unsure = this.rows.filter((row) => row.verdict === "unsure" || row.isSaving);
    const asked = [...new Set([this.current, ...this.ahead, ...unsure])].filter(Boolean);
    const has = asked.slice(0, MOST_CHECKED);
    const open = new Set(has.filter((row) => !row.verdict));
    const below = this.rows.slice(this.rows.indexOf(this.current) + 1).filter((r) => !r.verdict);
    const response = await get(`${this.urls}queue/`, {
      ...this.view,
      has: [also, ...has.map((row) => row.id)].join(" "),
      wants: wants ?? (below.length < LISTED / 2 ? LISTED - below.length : 0),
    });
    const answer = await response.json();
    const kept = new Set(answer.kept.map((row) => row.id));
    for (const row of open) if (!kept.has(row.id) && !row.verdict) this.drop(row);
    for (const fresh of [...answer.kept, ...answer.added]) this.#put(fresh);
    this.total = answer.shown[this.view.show];
    $("#more").hidden = this.open.length >= Math.min(this.total, MOST_CHECKED - LISTED);
    this.#showSelection(this.everything);
    return answer;
  }

  drop(row) {
    if (row === this.current) return;
    row.item.remove();
    this.rows = this.rows.filter((other) => other !== row);
  }

  point(row) {
    this.current?.item.removeAttribute("aria-current");
    this.current = row;
    row?.item.setAttribute("aria-current", "true");
    row?.item.scrollIntoView({ block: "nearest" });
  }

  mark(row, verdict) {
    row.verdict = verdict;
    if (verdict) row.item.dataset.verdict = verdict;
    else delete row.item.dataset.verdict;
    $(".count", row.item).textContent = verdict || percent(row.confidence);
  }

  #put(fresh) {
    let row = this.rows.find(({ id }) => id === fresh.id);
    if (!row) {
      const box = Object.assign(element("input"), { type: "checkbox", checked: this.everything });
      box.ariaLabel = `Select ${fresh.summary}`;
      row = { item: element("li", "", box, element("span", "name"), element("span", "count")) };
      $("#rows").append(row.item);
      this.rows.push(row);
    }
    Object.assign(row, fresh);
    if (row.verdict) return;
    $(".name", row.item).replaceChildren(row.summary, element("span", "muted", row.to && ` → ${row.to}`));
    this.mark(row, "");
  }

  #showSelection(everything = false) {
    const [ticked, open] = [this.ticked.length, this.open.length];
    this.everything = everything;
    $("#selected").textContent = ticked
      ? `${everything ? `All ${number(this.total)}` : ticked} selected`
      : `${number(this.total)} ${this.total === 1 ? "suggestion" : "suggestions"}`;
    $("#select-everything").textContent = `Select all ${number(this.total)}`;
    $("#select-everything").hidden = everything || !ticked || ticked < open || ticked >= this.total;
    $("#together").hidden = !ticked;
    Object.assign($("#tick-all"), {
      checked: ticked > 0 && ticked === open,
      indeterminate: ticked > 0 && ticked < open,
    });
  }

  /** Put the server's counts in the tabs, the filter and the left bar. */
  showCounts({ counts, shown }) {
    const show = (place, count) => (place.textContent = count ? number(count) : "");
    for (const place of $$("[data-queue]")) show(place, counts[place.dataset.queue]);
    show($(".bar [aria-current] .count"), Object.values(counts).reduce((a, b) => a + b, 0));
    for (const option of $$("[name=show] option")) {
      option.textContent = `${option.dataset.label} (${number(shown[option.value])})`;
    }
    $("#accept-sure").hidden = shown.sure < 2;
    $("#accept-sure span").textContent = `Accept ${number(shown.sure)} sure…`;
  }
}
