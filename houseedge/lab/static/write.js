// The Write tab: a strategy of the user's own, beside the comparison that it joins.
import { el, notice, sentence } from "./dom.js";
import { codeEditor } from "./editor.js";
import { following, resultsView } from "./results.js";
import { ask, save } from "./server.js";
import { addTab, changed, isShown, lab, onFile, settings, showTab } from "./shell.js";

const MAX_BYTES = 200_000;
const FIRST = `from houseedge import Bet, Strategy


class Tripler(Strategy):
    """Triple the stake after a loss."""

    def __init__(self, on=None, stake=1):
        self.on, self.stake = on, stake
        self.units = 1

    def bet(self, view):
        wager = view.game.usual_wager if self.on is None else self.on
        if view.ready(wager):
            return Bet(wager, self.stake * self.units)

    def update(self, result):
        if result.won:
            self.units = 1
        elif result.lost:
            self.units *= 3
`;

const editor = codeEditor({ onInput: keep, onRun: run });
const results = resultsView({ onSettled: report });
const title = el("h2", { class: "filename" });
const [news, unkept, outcome] = [el("div"), el("div"), el("div")];
// `origin` is the text as it was last opened or saved.
let draft = { name: "mine.py", origin: FIRST, text: FIRST };
// The text that is being loaded, before it takes the place of `settings.code`.
let loading = null;
let restored;

// The draft is kept by this tab, by the browser for this port, and by the server for any port.
function keep() {
  draft = { ...draft, text: editor.text, at: Date.now() };
  try {
    for (const store of [sessionStorage, localStorage]) store.setItem(lab.draft, JSON.stringify(draft));
  } catch {
    // Storage may be full, or turned off.
  }
  const warn = ({ message }) => notice("doubt", `Only this browser has your text, as ${message}.`);
  ask("draft", draft).then(() => unkept.replaceChildren(), (error) => unkept.replaceChildren(warn(error)));
}

function stored(store) {
  try {
    return JSON.parse(window[store].getItem(lab.draft));
  } catch {
    return null;
  }
}

async function restore() {
  const kept = [stored("localStorage"), await ask("draft").catch(() => null)].filter((each) => each?.at);
  draft = stored("sessionStorage") ?? kept.sort((a, b) => b.at - a.at)[0] ?? draft;
  editor.text = draft.text;
  title.textContent = draft.name;
}

const isEdited = () => editor.text !== draft.origin;

function load(name, text) {
  editor.text = text;
  draft = { name, origin: editor.text };
  title.textContent = name;
  news.replaceChildren();
  outcome.replaceChildren();
  keep();
}

function replace(name, text) {
  if (!isEdited() || confirm("Replace your text? It has changes that you have not saved.")) load(name, text);
}

function complain(error) {
  outcome.replaceChildren(notice("failed", sentence(error.message)));
}

async function startFrom({ target }) {
  const name = target.value;
  target.value = "";
  await ask("source", { name }).then(({ text }) => replace(`my_${name.replaceAll("-", "_")}.py`, text), complain);
}

async function open({ target }) {
  const [file] = target.files;
  if (!file) return;
  const text = file.size > MAX_BYTES ? null : await file.text();
  target.value = "";
  if (text === null) complain(new Error(`The editor opens at most ${MAX_BYTES / 1000} kB; choose a smaller file`));
  else if (/[\0\ufffd]/.test(text)) complain(new Error(`${file.name} is not UTF-8 text; choose a Python file`));
  else replace(file.name.replace(/\.[^.]*$/, "").replace(/[^\p{L}\p{N}-]/gu, "_").slice(0, 60) + ".py", text);
}

function saveFile() {
  save(draft.name, new Blob([editor.text], { type: "text/x-python" }));
  draft.origin = editor.text;
  keep();
}

// The last class joins the comparison, unless one is already in it. The others join the menus.
async function run() {
  const code = { name: draft.name, text: (loading = editor.text), run: Date.now() };
  const classes = await results.first("classes", code);
  loading = null;
  const isThere = (pick) => !pick.own || classes.some(({ name }) => name === pick.name);
  const picks = settings.strategies.filter(isThere);
  if (!picks.some((pick) => pick.own)) {
    picks.splice(lab.mostStrategies - 1, 1);
    picks.push({ name: classes.at(-1).name, param: {}, own: true });
  }
  lab.strategies = [...lab.strategies.filter((each) => !each.own), ...classes];
  Object.assign(settings, { code, strategies: picks });
  changed(true);
}

// The figures, or an error, of the code as it was run. Its lines may since have moved.
function report({ message, at, printed }) {
  const line = editor.text === (loading ?? settings.code?.text) && at;
  loading = null;
  // A file that was changed for the worse must not leave its old figures in sight.
  if (message && !isShown("write")) showTab("write", { asItIs: true });
  editor.mark(line || null);
  const jump = line && el("button", { class: "plain", onclick: () => editor.goTo(line) }, `Go to line ${line}`);
  outcome.replaceChildren();
  if (message) outcome.append(notice("failed", sentence(message), " ", jump || null));
  if (printed) outcome.append(el("h3", {}, "What it printed"), el("pre", { class: "printed", tabindex: 0 }, printed));
}

onFile(async (text) => {
  if (lab.file.kind !== "strategy") return;
  await (restored ??= restore());
  const reload = () => {
    load(lab.file.name, text);
    run();
  };
  if (!isEdited() || editor.text === text) return reload();
  const button = el("button", { class: "plain", onclick: reload }, "Load the file, and lose them");
  news.replaceChildren(notice("doubt", `The editor has changes that are not in ${lab.file.name}. `, button));
});

addTab({
  id: "write",
  title: "Write",
  opens: ["strategy"],
  offered: () => !lab.shared,
  async build(panel) {
    const builtIn = lab.strategies.filter(({ own }) => !own).map(({ name }) => el("option", {}, name));
    const picker = el("input", { type: "file", accept: ".py", hidden: true, onchange: open });
    const tools = el("div", { class: "row" },
      el("select", { "aria-label": "Start from", onchange: startFrom }, el("option", { value: "" }, "Start from…"), builtIn),
      el("button", { onclick: () => picker.click() }, "Open"),
      el("button", { onclick: saveFile }, "Save"),
      el("button", { class: "primary", onclick: run }, "Run"),
      picker,
    );
    const desk = el("section", { class: "card desk", "aria-label": "Editor" },
      el("div", { class: "row apart" }, title, tools), news, unkept, editor.element, outcome);
    await (restored ??= restore());
    panel.append(el("div", { class: "bench halves" }, desk, results.element));
  },
  ...following("write", results),
});
