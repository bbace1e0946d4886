// Cards are fetched before the curator reaches them, so that the next one shows at once.
import { get } from "./http.js";

const KEPT_CARDS = 40;

export class Cards {
  #ready = new Map();
  #coming = new Map();
  #outdated = new Set();

  constructor(addressOf) {
    this.addressOf = addressOf;
  }

  ready(id) {
    return this.#ready.get(id);
  }

  isOutdated(id) {
    return this.#outdated.has(id);
  }

  put(card) {
    this.drop(card.row.id);
    this.#ready.set(card.row.id, card);
    if (this.#ready.size > KEPT_CARDS) this.drop(this.#ready.keys().next().value);
  }

  drop(id) {
    for (const held of [this.#ready, this.#coming, this.#outdated]) held.delete(id);
  }

  /** Have every card fetched again when it is next wanted. Until it arrives, the old one serves. */
  outdate() {
    this.#outdated = new Set(this.#ready.keys());
  }

  fetch(id) {
    if (!this.#coming.has(id)) {
      const coming = get(this.addressOf(id)).then((response) => response.json());
      const isWanted = () => this.#coming.get(id) === coming;
      this.#coming.set(id, coming);
      coming.then(
        (card) => isWanted() && this.put(card),
        () => isWanted() && this.#coming.delete(id),
      );
    }
    return this.#coming.get(id);
  }

  prefetch(ids) {
    for (const id of ids) {
      if (this.#outdated.has(id) || (this.ready(id)?.waiting ?? true)) this.fetch(id);
    }
  }
}
