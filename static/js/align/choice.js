// Which term and which kind of match are chosen for the open group.
import { $, $$, element, on } from "../dom.js";

const kindButtons = $$(".kinds button");

export class Choice {
  kind = "exact";
  groupName = "";
  keepsMatches = false; // Once a term is added, Enter adds too.

  constructor(pane) {
    this.pane = pane;
    on($("#card"), "click", ".option", (option) => this.select(option));
    on($("#actions"), "click", "[data-kind]", (button) => this.#setKind(button.dataset.kind));
  }

  get options() {
    return $$(".options:not([hidden]) .option");
  }

  get option() {
    return this.options.find((option) => option.ariaSelected === "true");
  }

  get usable() {
    return this.option?.ariaDisabled ? undefined : this.option;
  }

  candidate(term) {
    return $$("#candidates .option").find((option) => option.dataset.term === term);
  }

  /** Start afresh on a card: nothing carries over from the last one. */
  reset(groupName) {
    Object.assign(this, { groupName, kind: "exact", keepsMatches: false });
    this.select(this.option);
  }

  select(option) {
    for (const other of this.options) other.ariaSelected = String(other === option);
    option?.scrollIntoView({ block: "nearest" });
    this.pane.show(option?.dataset.term);
    const isDecided = ["match", "unsure"].includes(option?.dataset.verdict);
    this.#setKind(isDecided ? option.dataset.kind : this.kind);
  }

  step(by) {
    const { options } = this;
    const next = options[Math.max(options.indexOf(this.option) + by, 0)];
    if (next) this.select(next);
  }

  selectRank(rank) {
    const option = this.options.find((one) => one.dataset.rank === String(rank));
    if (option) this.select(option);
  }

  /** Choose any term, putting it above the candidates if it is not among them. */
  selectTerm(term, row) {
    if (!this.candidate(term) && row) {
      $("#candidates .by-hand:not([data-verdict=match])")?.remove();
      row.classList.add("by-hand");
      $("#candidates").prepend(row);
    }
    if (this.candidate(term)) this.select(this.candidate(term));
  }

  #setKind(kind) {
    this.kind = kind;
    for (const button of kindButtons) button.ariaPressed = String(button.dataset.kind === kind);
    this.describe();
  }

  /** Say in words what each key will do. */
  describe() {
    const { option, usable } = this;
    const names = { "{term}": usable?.dataset.label, "{group}": this.groupName };
    const pattern = usable ? $("[aria-pressed=true]", $(".kinds")).dataset.sentence : "";
    const parts = pattern.split(/(\{\w+\})/);
    $("#sentence").replaceChildren(...parts.map((p) => (p in names ? element("b", "", names[p]) : p)));
    $("#accept span").textContent = this.isUnchanged ? "Keep" : this.replaces ? "Replace" : "Accept";
    const undoings = { reject: "Restore", match: "Reject" };
    $("#reject span").textContent = undoings[option?.dataset.verdict] ?? "Reject";
    for (const button of $$("#accept, #add, #reject")) button.disabled = !usable;
  }

  get isUnchanged() {
    const { verdict, kind, unread } = this.option?.dataset ?? {};
    return verdict === "match" && kind === this.kind && !unread;
  }

  get replaces() {
    const matched = $$("#candidates [data-verdict=match]").map((option) => option.dataset.term);
    return !this.keepsMatches && matched.length > 0 && !matched.includes(this.option?.dataset.term);
  }
}
