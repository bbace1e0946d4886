// Opens groups, and keeps the list, the card and the counts in step with the server.
import { $, $$, element, number } from "../dom.js";
import { get, reason } from "../http.js";
import { TermPane } from "../term-pane.js";
import { Cards } from "../cards.js";
import { Choice } from "./choice.js";
import { GroupList } from "./list.js";
import { isIdle } from "../outbox.js";
import { Search } from "./search.js";

const CARDS_AHEAD = 3;
const WAITING_POLL_MILLISECONDS = 500;

export class Desk {
  card; // The open one. Unset while it loads, and at the end of the list.
  tally = {};
  #opening = 0;
  #edits = 0;

  constructor(onAccept) {
    this.urls = $("#align").dataset.url.replace(/queue\/$/, "");
    this.cards = new Cards((id) => `${this.urls}groups/${id}/`);
    this.list = new GroupList($("#list"), (place) => this.open(place));
    this.pane = new TermPane($("#term"), this.urls, (term) => this.#pick(term));
    this.choice = new Choice(this.pane);
    this.search = new Search(this.urls, this.choice, onAccept);
  }

  async start() {
    const wanted = Number(new URLSearchParams(location.search).get("group"));
    this.list.insert((await this.#fetchQueue()).rows);
    const card = wanted && (await this.cards.fetch(wanted).catch(() => null));
    await (card ? this.reveal(card) : this.open(0));
  }

  /** Open a group, even one that the filter leaves out. */
  reveal(card) {
    this.cards.put(card);
    this.list.insert([card.row], Math.max(Math.min(this.list.place, this.list.rows.length), 0));
    this.setRow(card.row);
    return this.open(this.list.rows.indexOf(this.list.find(card.row.id)));
  }

  async open(place) {
    const opening = ++this.#opening;
    this.search.close();
    this.card = undefined;
    this.list.moveTo(Math.min(Math.max(place, 0), this.list.rows.length));
    const row = this.list.current;
    const address = new URL(location);
    address.searchParams[row ? "set" : "delete"]("group", ...(row ? [row.id] : []));
    history.replaceState(null, "", address);
    if (!row) return this.#showEnd();
    try {
      const card = this.cards.ready(row.id) ?? (await this.cards.fetch(row.id));
      if (opening !== this.#opening) return;
      this.#draw(card);
      this.choice.reset(row.hint || row.name);
      if (card.waiting) this.#awaitCandidates(opening);
      else if (this.cards.isOutdated(row.id)) this.#offerNews(card).catch(() => {});
    } catch (error) {
      if (opening === this.#opening) $("#card").replaceChildren(element("p", "empty", reason(error)));
    }
    this.#prefetch();
  }

  /** Go on after a decision, passing over what has been decided since the list was made. */
  advance() {
    const { rows, place } = this.list;
    const skipsDecided = ["undecided", "sample"].includes($("#view").elements.show.value);
    const next = rows.findIndex((row, at) => at > place && (!skipsDecided || row.status === "undecided"));
    return this.open(next < 0 ? rows.length : next);
  }

  /** Draw the open group again without losing the curator's choice. */
  redraw(card) {
    const chosen = this.choice.option;
    this.search.close();
    this.#draw(card);
    this.choice.select(this.choice.option);
    if (chosen) this.choice.selectTerm(chosen.dataset.term, chosen.dataset.rank ? null : chosen);
  }

  goDown() {
    const { term, leadsOn } = this.choice.option?.dataset ?? {};
    if (this.card && leadsOn !== undefined) this.walk([...this.card.path, term]);
  }

  /** Going level by level, show the choices at the end of another path. */
  async walk(steps) {
    const { card } = this;
    const left = card.path[steps.length];
    const query = (steps.length ? steps : [""]).map((step) => ["step", step]);
    const fresh = await (await get(`${this.urls}groups/${card.row.id}/`, query)).json();
    if (this.card !== card) return;
    this.#draw(fresh);
    this.choice.select(this.choice.candidate(left) ?? this.choice.option);
  }

  setRow(row) {
    const before = this.list.find(row.id)?.status;
    if (before && before !== row.status) {
      this.tally[before] -= 1;
      this.tally[row.status] += 1;
    }
    this.#edits += 1;
    this.list.update([row]);
    this.#showTally();
  }

  /** Take in what jobs and other people have changed. The open card stays as it is. */
  async refresh() {
    const { rows, isCurrent } = await this.#fetchQueue();
    this.list.update(isCurrent ? rows : rows.map(({ status, ...rest }) => rest));
    this.cards.outdate();
    this.#prefetch();
    const { card } = this;
    if (card && !card.waiting && isIdle()) await this.#offerNews(card);
  }

  async #offerNews(card) {
    const fresh = await this.cards.fetch(card.row.id);
    const isNews = fresh.version !== card.version || fresh.shown[0]?.[0] !== card.shown[0]?.[0];
    if (this.card === card && isNews) $("#renew").hidden = false;
  }

  async #fetchQueue() {
    const edits = isIdle() ? this.#edits : -1;
    const queue = await (await get(`${this.urls}queue/`, new FormData($("#view")))).json();
    const isCurrent = edits === this.#edits; // No decision crossed this answer on its way.
    if (isCurrent) this.tally = queue.tally;
    this.#showTally();
    $("#notice").innerHTML = queue.notice;
    $("#bulk").hidden = !queue.sure && !queue.has_bulk;
    $("#bulk").textContent = queue.has_bulk ? "Finish bulk accept…" : `Accept ${number(queue.sure)} sure matches…`;
    return { rows: queue.rows, isCurrent };
  }

  #draw(card) {
    this.card = card;
    $("#card").innerHTML = card.html;
    $("#actions").hidden = false;
    if (card.pane) this.pane.remember(card.pane.term, card.pane.html);
  }

  #prefetch() {
    const ahead = this.list.rows.slice(this.list.place + 1, this.list.place + 1 + CARDS_AHEAD);
    this.cards.prefetch(ahead.map((row) => row.id));
  }

  #awaitCandidates(opening) {
    setTimeout(async () => {
      if (opening !== this.#opening) return;
      const card = await this.cards.fetch(this.card.row.id).catch(() => this.card);
      if (opening !== this.#opening) return;
      if (card.waiting) this.#awaitCandidates(opening);
      else if (this.choice.option || this.search.field.value) $("#renew").hidden = false;
      else this.redraw(card);
    }, WAITING_POLL_MILLISECONDS);
  }

  async #pick(term) {
    const { card } = this;
    if (!(await this.pane.show(term)) || !card || this.card !== card) return;
    const row = this.pane.asOption();
    this.search.close();
    this.choice.selectTerm(term, row);
  }

  #showTally() {
    const { match, no_term: noTerm, unsure, undecided } = this.tally;
    const [done, total] = [match + noTerm, match + noTerm + unsure + undecided];
    $("#done").textContent = `${number(done)} of ${number(total)} done`;
    $("#done-bar").value = total ? done / total : 0;
    if (!$("select[name=target]")) {
      $('[data-count="alignment:align"]').textContent = undecided ? number(undecided) : "";
    }
  }

  #showEnd() {
    const end = $("#list-end").content.cloneNode(true);
    const { match, no_term: noTerm, unsure, undecided } = this.tally;
    const holds = { passed: this.list.rows.length, none: !this.list.rows.length, unsure, undecided };
    for (const part of $$("[data-when]", end)) part.hidden = !holds[part.dataset.when];
    $("[data-tally]", end).textContent =
      `${number(match)} matched, ${number(noTerm)} with no term, ` +
      `${number(unsure)} unsure, ${number(undecided)} undecided.`;
    $("#card").replaceChildren(end);
    $("#actions").hidden = true;
    this.pane.show();
  }
}
