// A page for one term, outside the Align screen.
import { $ } from "./dom.js";
import { bindKeys } from "./keys.js";
import { TermPane } from "./term-pane.js";

const root = $("#term");
const showAddressed = () => pane.show(new URLSearchParams(location.search).get("id"));
const pane = new TermPane(root, root.dataset.url.replace(/queue\/$/, ""), (id) => {
  history.pushState(null, "", `?${new URLSearchParams({ id })}`);
  showAddressed();
});
addEventListener("popstate", showAddressed);
bindKeys({ t: () => pane.focus() });
showAddressed();
