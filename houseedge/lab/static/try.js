import { drawParts } from "./dom.js";
import { ask } from "./server.js";
import { addTab, settings } from "./shell.js";

let panel;
addTab({
  id: "try",
  title: "Try",
  build: (element) => (panel = element),
  show: async () => panel.replaceChildren(...drawParts((await ask("figures", settings)).parts)),
});
