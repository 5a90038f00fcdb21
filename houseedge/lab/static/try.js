// The Try tab: the settings, beside results that follow them.
import { el } from "./dom.js";
import { settingsForm } from "./form.js";
import { following, resultsView } from "./results.js";
import { addTab, changed, lab, onChange, onFile } from "./shell.js";

const results = resultsView();

onFile((_, isFirst) => lab.file.kind === "game" && !isFirst && changed(true));

addTab({
  id: "try",
  title: "Try",
  opens: ["game"],
  build(panel) {
    const form = settingsForm();
    onChange((replaced) => replaced && form.fill());
    form.fill();
    panel.append(el("div", { class: "bench" }, form.element, results.element));
  },
  ...following("try", results),
});
