// The Try tab: the settings, beside results that follow them.
import { el } from "./dom.js";
import { settingsForm } from "./form.js";
import { resultsView } from "./results.js";
import { addTab, changed, isShown, lab, onChange, onFile, settings } from "./shell.js";

let form, results;
let isStale = true;

function refresh() {
  if (!isShown("try") || !isStale) return;
  isStale = false;
  results.run(settings);
}

onChange((replaced) => {
  isStale = true;
  refresh();
  if (replaced) form?.fill();
});
onFile((_, isFirst) => lab.file.kind === "game" && !isFirst && changed(true));

addTab({
  id: "try",
  title: "Try",
  opens: ["game"],
  build(panel) {
    [form, results] = [settingsForm(), resultsView()];
    panel.append(el("div", { class: "bench" }, form.element, results.element));
    refresh();
    form.fill();
  },
  show: refresh,
});
