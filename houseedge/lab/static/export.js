// The card that takes a study away: its address, its Python, its command and its files.
import { el, notice, sentence } from "./dom.js";
import { download } from "./server.js";
import { addressOf } from "./shell.js";

const FILES = { csv: "Figures (CSV)", log: "Log of the first sessions", report: "Report (HTML)" };

export function takeAway() {
  const said = el("div", { role: "status", class: "quiet" });
  const ownCode = el("p", { class: "quiet" }, "Save the editor's code beside these. The address leaves it out.");
  const texts = {};
  let settings;

  // A shared lab is not on https, and so has no clipboard to write to.
  async function copy(title) {
    getSelection().selectAllChildren(texts[title]);
    const copied = await navigator.clipboard?.writeText(texts[title].textContent).then(() => true, () => false);
    said.textContent = copied ? `${title} copied.` : `${title} selected; copy it with Ctrl-C.`;
  }

  function listing(title) {
    texts[title] = el("pre", { "data-export": title.toLowerCase() });
    const button = el("button", { class: "plain", "aria-label": `Copy the ${title}`, onclick: () => copy(title) }, "Copy");
    return el("div", {}, el("div", { class: "row apart" }, el("h3", {}, title), button), texts[title]);
  }

  async function fetchFile(job, button) {
    button.disabled = true;
    said.textContent = "Writing the file…";
    try {
      await download(job, settings);
      said.textContent = "";
    } catch (error) {
      said.replaceChildren(notice("failed", sentence(error.message)));
    }
    button.disabled = false;
  }

  const buttons = Object.entries(FILES).map(([job, title]) =>
    el("button", { onclick: ({ target }) => fetchFile(job, target) }, title));
  const element = el("section", { class: "card export", "aria-label": "Take it away" },
    el("h2", {}, "Take it away"),
    el("div", { class: "row" }, buttons),
    said,
    el("div", { class: "listings" }, listing("Python"), el("div", {}, listing("Command"), listing("Address"))),
    ownCode,
  );

  function show(asked, answer) {
    settings = asked;
    said.textContent = "";
    texts.Python.textContent = answer.python;
    // A line must not break inside a flag.
    const words = answer.command.split(/( )/).map((word) => (word === " " ? word : el("span", {}, word)));
    texts.Command.replaceChildren(...words);
    texts.Address.textContent = new URL(addressOf(asked, "try"), location.href);
    ownCode.hidden = !asked.strategies.some((each) => each.own);
  }

  return { element, show };
}
