// Keeps the list and the card in step, and sends verdicts: on screen at once, then to the server.
import { Cards } from "../cards.js";
import { $, element } from "../dom.js";
import { send } from "../outbox.js";
import { toast } from "../toasts.js";
import * as form from "./form.js";
import { Queue } from "./queue.js";

const PREFETCHED = 3;
const GLANCE_MILLISECONDS = 500; // A key so soon after a card has changed was meant for the old one.
const note = (heading, text) =>
  element("div", "empty", element("h2", "", heading), element("p", "", text)).outerHTML;
const WITHDRAWN = note("This suggestion is withdrawn", "What it was about has changed. Press j to go on.");
const SETTLED = note("You have decided this one", "Press z to undo your latest verdict.");

export class Desk {
  urls = $("#review").dataset.url;
  cards = new Cards((id) => `${this.urls}cards/${id}/`);
  queue = new Queue(this.urls, (row) => this.open(row));
  /** The card on screen, if it can be decided. */
  card = null;
  #end = "";
  #readBy = 0;

  async start() {
    const wanted = Number(new URLSearchParams(location.search).get("card"));
    await this.#load({ also: wanted });
    await this.open(this.queue.rows.find(({ id }) => id === wanted) ?? this.queue.rows[0]);
  }

  async open(row) {
    const { queue, cards } = this;
    queue.point(row ?? null);
    const address = new URL(location);
    address.searchParams.set("queue", queue.view.queue);
    if (row) address.searchParams.set("card", row.id);
    else address.searchParams.delete("card");
    history.replaceState(null, "", address);
    this.card = null;
    if (!row) return form.draw(this.#end);
    if (["accepted", "rejected"].includes(row.verdict)) return form.draw(SETTLED);
    const card = cards.ready(row.id) ?? (await this.#fetch(row));
    if (queue.current !== row) return;
    if (!card.html && !row.verdict) return this.#skip(row);
    this.#show(card);
    if (cards.isOutdated(row.id)) this.#renew();
  }

  step(by) {
    const { rows, current } = this.queue;
    const next = current ? rows[rows.indexOf(current) + by] : rows.at(by > 0 ? 0 : -1);
    if (next) this.open(next);
    if (by > 0 && !rows[rows.indexOf(next ?? current) + PREFETCHED]) this.refresh();
  }

  decide(verdict, fields = {}) {
    const { card, queue } = this;
    const row = queue.current;
    if (!card || performance.now() < this.#readBy) return;
    const sent = { verdict, seen: card.seen, ...form.answer(), ...fields };
    queue.mark(row, verdict);
    row.isSaving = true;
    this.cards.drop(row.id);
    this.#end = "";
    send(`${this.urls}cards/${row.id}/decide/`, () => sent, ({ error, summary }) => {
      row.isSaving = false;
      if (error) {
        queue.mark(row, "");
        const run = () => this.open(queue.rows.includes(row) ? row : queue.current);
        toast(error, { isError: true, action: `Open ${row.summary.slice(0, 20)}`, run });
      } else toast(summary);
      document.dispatchEvent(new Event("jobs:changed"));
    });
    // A card that this verdict upsets comes round again once it has been worked out anew.
    const isUpset = (other) => verdict === "accepted" && other.upsets.some((id) => row.upsets.includes(id));
    for (const other of queue.ahead.filter(isUpset)) this.cards.drop(other.id);
    this.open(queue.ahead.find((other) => !isUpset(other)));
  }

  /** `direction` is "undo" or "redo". */
  stepBack(direction) {
    send(`${this.urls}${direction}/`, Object, async ({ error, summary, card }) => {
      toast(error ?? summary);
      if (error) return;
      const row = this.queue.rows.find(({ id }) => id === card?.id);
      if (!card) for (const each of this.queue.rows) this.queue.mark(each, "");
      if (row) this.queue.mark(row, card.verdict);
      this.cards.drop(card?.id);
      await this.#load({ also: card?.id });
      const back = card?.verdict ? null : this.queue.open.find(({ id }) => id === card?.id);
      await this.open(back ?? this.queue.open[0]);
    });
  }

  async refresh(options) {
    await this.#load(options);
    if (!this.queue.current) await this.open(this.queue.open[0]);
    else if (!this.queue.current.verdict) await this.#renew();
  }

  async #load(options) {
    const answer = await this.queue.load(options);
    this.queue.showCounts(answer);
    this.cards.outdate();
    this.#end = answer.end;
    Object.assign($("#notice"), { textContent: answer.notice, hidden: !answer.notice });
  }

  #show(card, draw = form.draw) {
    this.card = card.html ? card : null;
    draw(card.html ?? WITHDRAWN);
    this.#prefetch();
  }

  /** A card does not change while it is being read, unless its groups have or its terms come. */
  async #renew() {
    const row = this.queue.current;
    const fresh = await this.#fetch(row);
    if (this.queue.current !== row || row.verdict) return;
    const isOther = !fresh.html || fresh.edition !== this.card?.edition;
    if (isOther) this.#show(fresh);
    else if (this.card.waiting && !fresh.waiting) this.#show(fresh, form.complete);
    else return this.#prefetch();
    this.#readBy = performance.now() + GLANCE_MILLISECONDS;
  }

  #fetch(row) {
    return this.cards.fetch(row.id).catch((error) => (error.isGone ? {} : Promise.reject(error)));
  }

  #prefetch() {
    this.cards.prefetch(this.queue.ahead.slice(0, PREFETCHED).map(({ id }) => id));
  }

  #skip(row) {
    const opened = this.open(this.queue.ahead[0]);
    this.queue.drop(row);
    return opened;
  }
}
