// The tabs, the settings that they share, and the address that holds both.
import { el, notice, sentence } from "./dom.js";
import { ask } from "./server.js";

const OPENING = {
  game: "european-roulette",
  strategies: ["flat", "martingale"],
  options: { bankroll: 100, rounds: 100, sessions: 10000, seed: 2 },
};

// What the job "start" gives: `shared`, `file` ({ name, kind } or null) and the choices.
export const lab = {};
// What study.py reads. Every value is text. After changing it, call `changed`. A strategy that is
// the user's `own` is a class in `code`, which is the editor's { name, text } as it was last run.
export const settings = {};

const tabs = new Map();
const listeners = [];
const fileListeners = [];
let current = null;

// `build(panel)` is called when the tab is first shown, and `show(detail)` and `hide()` each time.
// `offered()` says whether this lab has the tab. `opens` lists the kinds of FILE that start in it.
export function addTab(tab) {
  tabs.set(tab.id, { offered: () => true, opens: [], ...tab });
}

export const hasTab = (id) => tabs.has(id);

export function showTab(id, detail) {
  const tab = tabs.get(id);
  if (current !== tab) current?.hide?.();
  current = tab;
  for (const each of tabs.values()) {
    each.panel.hidden = each !== tab;
    each.button.setAttribute("aria-selected", each === tab);
    each.button.tabIndex = each === tab ? 0 : -1;
  }
  if (!tab.built) tab.build(tab.panel);
  tab.built = true;
  tab.show?.(detail);
  writeAddress();
}

export const isShown = (id) => current?.id === id;

// `listener(replaced)`: whether all the settings were replaced, so that a form must be filled again.
export function onChange(listener) {
  listeners.push(listener);
}

// `listener(text, isFirst)`
export function onFile(listener) {
  fileListeners.push(listener);
}

export function changed(replaced = false) {
  writeAddress();
  for (const listener of listeners) listener(replaced);
}

// Settings in full, from { game, rule, strategies, options }. A strategy may be just its name, a
// value may be a number, and what is left out is as the lab opens.
export function complete(preset) {
  const texts = (values = {}) =>
    Object.fromEntries(
      Object.entries(values).filter(([, v]) => v !== "").map(([name, v]) => [name, String(v)]),
    );
  const { game, rule, strategies, options } = { ...OPENING, ...preset };
  return {
    game,
    rule: texts(rule),
    strategies: strategies.map((each) => ({
      name: each.name ?? each,
      param: texts(each.param),
      own: each.own ?? false,
    })),
    options: texts({ sessions: 10000, seed: 1, ...options }),
  };
}

export function applyPreset(preset) {
  Object.assign(settings, complete(preset));
  changed(true);
}

// The address names each setting as its flag does. A `param.` belongs to the strategy before it.
// It holds neither the editor's code nor its classes.
export function addressOf(settings, tab) {
  const named = (prefix, values) => Object.entries(values).map(([k, v]) => [prefix + k, v]);
  const builtIn = settings.strategies.filter((each) => !each.own);
  const pairs = [
    ["tab", tab],
    ["game", settings.game],
    ...named("rule.", settings.rule),
    ...builtIn.flatMap((each) => [["strategy", each.name], ...named("param.", each.param)]),
    ...named("", settings.options),
  ];
  return `#${new URLSearchParams(pairs)}`;
}

function writeAddress() {
  try {
    history.replaceState(null, "", addressOf(settings, current?.id ?? "try"));
  } catch {
    // Safari allows only so many changes a second.
  }
}

function readAddress() {
  const pairs = new URLSearchParams(location.hash.slice(1));
  const preset = { rule: {}, strategies: [], options: {} };
  for (const [key, value] of pairs) {
    const [prefix, name] = key.split(/\.(.*)/);
    if (key === "game") preset.game = value;
    else if (key === "strategy") preset.strategies.push({ name: value, param: {} });
    else if (prefix === "rule") preset.rule[name] = value;
    else if (prefix === "param") Object.assign(preset.strategies.at(-1)?.param ?? {}, { [name]: value });
    else if (key !== "tab") preset.options[key] = value;
  }
  if (!preset.strategies.length) delete preset.strategies;
  applyPreset(pairs.size > pairs.has("tab") ? preset : lab.preset);
  const forFile = [...tabs.values()].find((tab) => tab.opens.includes(lab.file?.kind));
  showTab(tabs.has(pairs.get("tab")) ? pairs.get("tab") : (forFile?.id ?? "try"));
}

function moveBetweenTabs(event) {
  const ids = [...tabs.keys()];
  const at = ids.indexOf(current.id);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % ids.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  showTab(ids.at(to));
  current.button.focus();
}

export async function start() {
  const [list, views, starting] = ["tabs", "views", "starting"].map((id) => document.getElementById(id));
  try {
    Object.assign(lab, await ask("start"));
  } catch (error) {
    starting.replaceWith(notice("failed", sentence(error.message)));
    return;
  }
  starting.remove();
  for (const [id, tab] of tabs) {
    if (!tab.offered()) {
      tabs.delete(id);
      continue;
    }
    const button = { id: `tab-${id}`, role: "tab", "aria-controls": id, onclick: () => showTab(id) };
    tab.button = el("button", button, tab.title);
    tab.panel = el("div", { id, role: "tabpanel", "aria-labelledby": button.id, hidden: true });
    list.append(tab.button);
    views.append(tab.panel);
  }
  list.addEventListener("keydown", moveBetweenTabs);
  addEventListener("hashchange", readAddress);
  readAddress();
  if (["strategy", "game"].includes(lab.file?.kind)) followFile();
}

// Tells `onFile`'s listeners the text of the command line's file, at first and when it changes.
async function followFile() {
  for (let known; ; await new Promise((wake) => setTimeout(wake, 1000))) {
    // Editors often remove a file for a moment as they save it.
    const { text } = await ask("file").catch(() => ({ text: known }));
    if (text !== known) for (const listener of fileListeners) listener(text, known === undefined);
    known = text;
  }
}
