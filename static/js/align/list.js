// The list of groups. Its order is fixed when the page loads, and only visible rows are drawn.
import { $, element, on } from "../dom.js";

const ROW_HEIGHT = 32;
const SPARE_ROWS = 10;

export class GroupList {
  rows = [];
  place = -1; // One past the last row when the curator has passed them all.
  #byId = new Map();

  constructor(root, onOpen) {
    this.root = root;
    this.sheet = root.appendChild(element("div"));
    root.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(root);
    on(root, "mousedown", ".list-row", (row) => onOpen(Number(row.dataset.place)));
  }

  get current() {
    return this.rows[this.place];
  }

  find(id) {
    return this.#byId.get(id);
  }

  /** Add the rows that are not listed yet, at the end unless a place is given. */
  insert(rows, place = this.rows.length) {
    const fresh = rows.filter((row) => !this.#byId.has(row.id));
    for (const row of fresh) this.#byId.set(row.id, row);
    this.rows.splice(place, 0, ...fresh);
    this.draw();
  }

  update(rows) {
    for (const row of rows) Object.assign(this.find(row.id) ?? {}, row);
    this.draw();
  }

  moveTo(place) {
    this.place = place;
    const { scrollTop, clientHeight } = this.root;
    const lowest = (place + 4) * ROW_HEIGHT - clientHeight;
    this.root.scrollTop = Math.min(Math.max(scrollTop, lowest), (place - 1) * ROW_HEIGHT);
    this.draw();
  }

  draw() {
    this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    const first = Math.max(Math.floor(this.root.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const count = Math.ceil(this.root.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const visible = this.rows.slice(first, first + count);
    this.sheet.replaceChildren(...visible.map((row, offset) => this.#drawn(row, first + offset)));
  }

  #drawn(row, place) {
    const name = element("span", "name", `${row.name} `, element("span", "muted", row.hint));
    const isDecided = row.status !== "undecided";
    const drawn = element("div", `list-row${isDecided ? " decided" : ""}`, name, markOf(row));
    drawn.role = "option";
    drawn.ariaSelected = String(place === this.place);
    drawn.dataset.place = place;
    drawn.style.top = `${place * ROW_HEIGHT}px`;
    return drawn;
  }
}

function markOf({ status, failed, confidence }) {
  const shown = status === "undecided" && failed ? "failed" : status;
  const mark = $(`[data-status=${shown}]`, $("#status-icons").content);
  if (mark) return mark.cloneNode(true);
  const percent = Math.min(Math.round(confidence * 100), 99);
  return element("span", "count", confidence === null ? "" : percent ? `${percent}%` : "<1%");
}
