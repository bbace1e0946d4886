// What each decision does: at once on screen, then on the server.
import { $$ } from "../dom.js";
import { toast } from "../toasts.js";
import { isIdle, send } from "../outbox.js";

export class Verdicts {
  // The user's own latest change to each group, which its card may not know of yet.
  #ownChanges = new Map();

  constructor(desk) {
    this.desk = desk;
  }

  accept() {
    const { card, choice } = this.desk;
    if (!card || !choice.usable) return;
    if (!choice.isUnchanged) this.#match({ add: !choice.replaces });
    this.desk.advance();
  }

  add() {
    const { card, choice, search } = this.desk;
    const option = choice.usable;
    if (!card || !option) return;
    if (!choice.isUnchanged) this.#match({ add: true });
    search.close();
    choice.selectTerm(option.dataset.term, option);
    Object.assign(choice.option.dataset, { verdict: "match", kind: choice.kind });
    choice.keepsMatches = true;
    choice.describe();
  }

  reject() {
    const { card, choice, search } = this.desk;
    const option = choice.usable;
    if (!card || !option) return;
    const { term, verdict } = option.dataset;
    option.dataset.verdict = verdict === "reject" ? "" : "reject";
    this.#send({ verdict: verdict === "reject" ? "withdraw" : "reject", term });
    if (verdict === "reject") return choice.describe();
    search.close();
    const open = $$("#candidates .option").filter((one) => one.dataset.verdict !== "reject");
    const below = (one) => option.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING;
    choice.select(open.find(below) ?? open[0]);
  }

  /** Record "no term" or "unsure", and go on. */
  pass(verdict) {
    if (!this.desk.card) return;
    this.#send({ verdict }, verdict);
    this.desk.advance();
  }

  withdraw(term) {
    this.#send({ verdict: "withdraw", term });
  }

  /** `direction` is "undo" or "redo". */
  stepBack(direction) {
    const { desk } = this;
    send(`${desk.urls}${direction}/`, Object, async ({ error, card, change, summary }) => {
      if (error) return toast(error);
      toast(summary);
      desk.pane.forget();
      if (!card) return location.reload();
      this.#ownChanges.set(card.row.id, change);
      await desk.reveal(card);
      desk.refresh();
    });
  }

  #match({ add }) {
    const { usable, kind } = this.desk.choice;
    this.#send({ verdict: "match", term: usable.dataset.term, kind, add }, "match");
  }

  #send(fields, status) {
    const { desk } = this;
    const { row, seen, shown, version } = desk.card;
    const before = desk.list.find(row.id).status;
    desk.setRow({ id: row.id, status: status ?? before });
    desk.cards.drop(row.id);
    const withContext = () => ({
      ...fields,
      seen: Math.max(seen, this.#ownChanges.get(row.id) ?? 0),
      shown: JSON.stringify(shown),
      model_version: version,
    });
    send(`${desk.urls}groups/${row.id}/decide/`, withContext, (answer) => {
      desk.pane.forget();
      if (answer.error) this.#refused(answer, { ...row, status: before });
      else this.#saved(answer);
    });
  }

  #saved({ card, change, summary }) {
    const { desk } = this;
    if (!card) return;
    this.#ownChanges.set(card.row.id, change);
    desk.cards.put(card);
    desk.setRow(card.row);
    if (desk.card?.row.id !== card.row.id) toast(summary);
    else if (isIdle() && !desk.search.field.value) desk.redraw(card);
  }

  #refused({ error, card }, row) {
    const { desk } = this;
    desk.setRow(card?.row ?? row);
    const run = async () => desk.reveal(await desk.cards.fetch(row.id));
    toast(error, { isError: true, action: `Open ${row.name.slice(0, 20)}`, run });
    if (desk.card?.row.id === row.id) run();
  }
}
