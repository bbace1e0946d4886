// The pane that describes one term and shows its place in a lazy tree.
import { $, $$, element, on } from "./dom.js";
import { get, reason } from "./http.js";

const KEPT_PANES = 300;
const levelOf = (node) => Number(node.ariaLevel);

export class TermPane {
  #known = new Map();
  #wanted;

  /** `onPick` gets the term's id when the user chooses a term in the tree. */
  constructor(root, urls, onPick) {
    Object.assign(this, { root, urls, onPick });
    on(root, "click", "[data-term]", (node, event) => {
      event.preventDefault();
      if (event.target.closest(".twist") && node.ariaExpanded) this.#toggle(node);
      else onPick(node.dataset.term);
    });
    on(root, "click", "[data-top]", () => this.#showTop());
    on(root, "keydown", ".node", (node, event) => this.#walk(node, event));
  }

  remember(term, html) {
    if (this.#known.size > KEPT_PANES) this.forget();
    this.#known.set(term, html);
  }

  forget() {
    this.#known.clear();
  }

  /** Show a term, or the top of the tree without one. Resolves to false if it was overtaken. */
  async show(term) {
    this.#wanted = term;
    if (!term) return this.#showTop();
    try {
      if (!this.#known.has(term)) {
        this.remember(term, await (await get(`${this.urls}term/`, { id: term })).text());
      }
      if (this.#wanted !== term) return false;
      this.root.innerHTML = this.#known.get(term);
      this.root.scrollTop = 0;
      return true;
    } catch (error) {
      this.root.replaceChildren(element("p", "muted", reason(error)));
      return false;
    }
  }

  /** The shown term as a row for the list of candidates. */
  asOption() {
    return $("template", this.root).content.firstElementChild.cloneNode(true);
  }

  focus() {
    ($(".node[aria-selected=true]", this.root) ?? $(".node", this.root))?.focus();
  }

  async #rows(id, depth) {
    return (await get(`${this.urls}tree/`, { id, depth })).text();
  }

  async #showTop() {
    const wanted = this.#wanted;
    const rows = await this.#rows("", 0);
    if (this.#wanted !== wanted) return;
    if (!wanted) this.root.innerHTML = '<h3>The ontology</h3><div class="tree" role="tree"></div>';
    $(".tree", this.root).innerHTML = rows;
  }

  async #toggle(node) {
    const opens = node.ariaExpanded === "false" || "partly" in node.dataset;
    const rows = opens ? await this.#rows(node.dataset.term, levelOf(node)) : "";
    while (node.nextElementSibling && levelOf(node.nextElementSibling) > levelOf(node)) {
      node.nextElementSibling.remove();
    }
    node.insertAdjacentHTML("afterend", rows);
    node.ariaExpanded = String(opens);
    delete node.dataset.partly;
  }

  #walk(node, event) {
    const isOpen = node.ariaExpanded === "true";
    const above = $$(".node", this.root).filter(
      (other) => other.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const moves = {
      ArrowDown: () => node.nextElementSibling?.focus(),
      ArrowUp: () => node.previousElementSibling?.focus(),
      ArrowRight: () => {
        if (isOpen && !("partly" in node.dataset)) node.nextElementSibling?.focus();
        else if (node.ariaExpanded) this.#toggle(node);
      },
      ArrowLeft: () => above.findLast((other) => levelOf(other) < levelOf(node))?.focus(),
      " ": () => node.ariaExpanded && this.#toggle(node),
      Enter: () => node.dataset.term && this.onPick(node.dataset.term),
      Escape: () => node.blur(),
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key]();
  }
}
