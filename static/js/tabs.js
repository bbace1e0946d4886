// `[` and `]` go round a screen's tabs.
import { $$ } from "./dom.js";
import { bindKeys } from "./keys.js";

function step(by) {
  const tabs = $$(".tabs a");
  tabs.at((tabs.findIndex((tab) => tab.ariaCurrent) + by) % tabs.length).click();
}

bindKeys({ "]": () => step(1), "[": () => step(-1) });
