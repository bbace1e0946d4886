export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Make an element. Strings among the children stay text. */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Listen for an event on whatever fits the selector, now or later. */
export function on(root, type, selector, listener) {
  root.addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) listener(found, event);
  });
}

export const number = (value) => value.toLocaleString("en");
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
