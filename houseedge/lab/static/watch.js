// The Watch tab: one session of the page's comparison, or of a log, a model or a floor.
import { drawParts, el, notice, sentence } from "./dom.js";
import { ask, stop, upload } from "./server.js";
import { addTab, isShown, lab, settings } from "./shell.js";

const KINDS = ["log", "model", "floor"];

// The report's own player, from report/stepper.js. A shadow root keeps the lab's styles out of it.
export function stepperView(handlers) {
  const [element, root] = [el("div", {}), el("div", {})];
  element.attachShadow({ mode: "open" }).append(el("link", { rel: "stylesheet", href: "report/stepper.css" }), root);
  let stepper = null;
  return {
    element,
    pause: () => stepper?.pause(),
    focus: () => root.querySelector(".play").focus({ preventScroll: true }),
    load(sessions, chosen = 0) {
      stepper ??= mountStepper(root, sessions, handlers);
      stepper.load(sessions, chosen);
      return stepper;
    },
  };
}

// What can be watched: the job that gives a session of it, and what that job is asked.
const comparison = { job: "session", asked: () => ({ settings }) };
const sources = [comparison];
let source = comparison;
let shown = null;
let turns = 0; // counts what was asked for, so that a slow upload cannot replace a later choice

const field = (label, input) => el("label", {}, el("span", {}, label), input);
const which = el("select", { "aria-label": "What to watch", onchange: () => turnTo(sources[which.selectedIndex]) }, el("option", {}, "The comparison"));
const by = el("select", { "aria-label": "Whose net ranks the sessions" });
const number = el("input", { type: "number", min: 0, onchange: () => number.value && load({ session: number.value }) });
const model = el("select", { onchange: () => load({}) });
const count = el("input", { type: "number", min: 1, value: 10, onchange: () => load({}) });
const seed = el("input", { type: "number", min: 0, value: 1, onchange: () => load({}) });
const chooser = el("input", { type: "file", hidden: true, "aria-label": "A log", onchange: () => open(chooser.files[0]) });
const ranks = ["worst", "median", "best"].map((rank) => el("button", { onclick: () => load({ session: rank }) }, rank));
const modelField = field("Model", model);
const byField = el("span", { class: "row" }, "for", by);
const runFields = el("div", { class: "row" }, modelField, field("Out of", count), field("Seed", seed));
const waiting = el("span", { class: "quiet", role: "status" });
const halt = el("button", { hidden: true, onclick: () => fail(new Error("you stopped it")) }, "Stop");
const [heading, trouble, messages, figures] = ["h2", "div", "div", "div"].map((tag) => el(tag, {}));
const allFigures = el("details", { class: "card", hidden: true }, el("summary", {}, "All the figures"), figures);
const player = stepperView({ onPlayer: (name) => load({ ...shown.choice, player: name }, true) });
const theatre = el("section", { class: "card theatre", hidden: true }, heading, player.element);

function setWaiting(text) {
  waiting.textContent = text;
  halt.hidden = !text;
  theatre.ariaBusy = Boolean(text);
}

function fail(error) {
  stop("watch");
  turns++;
  setWaiting("");
  trouble.replaceChildren(notice("failed", sentence(error.message)));
  // What is left on show must belong to what is chosen above it.
  if (shown?.key !== keyNow()) forget();
}

function forget() {
  player.pause();
  theatre.hidden = allFigures.hidden = true;
  messages.replaceChildren();
  shown = null;
}

const keyNow = () => JSON.stringify([source.job, source.asked()]);

function fill(select, names) {
  const chosen = Math.max(0, names.indexOf(select.value));
  select.replaceChildren(...names.map((name) => el("option", { value: name }, name)));
  select.selectedIndex = chosen;
}

async function load(wanted, playing) {
  const [key, choice] = [keyNow(), { by: Math.max(0, by.selectedIndex), ...wanted }];
  turns++;
  player.pause();
  setWaiting(source === comparison ? "Playing…" : "Opening…");
  let answer;
  try {
    answer = await ask(source.job, { ...source.asked(), ...choice }, "watch");
  } catch (error) {
    return fail(error);
  }
  setWaiting("");
  trouble.replaceChildren();
  // A visit comes with the timeline again. The old one keeps its place, for going back.
  if (choice.player && shown?.key === key) answer.sessions[0] = shown.first;
  shown = { key, choice, first: answer.sessions[0] };
  draw(answer, choice);
  if (!answer.sessions.length) return;
  const [last, stepper] = [answer.sessions.at(-1), player.load(answer.sessions, answer.sessions.length - 1)];
  // Others may have been at the table for some time before this player came.
  if (choice.player) stepper.show(last.rounds.findIndex((round) => round.turns[0]));
  if (!playing || !isShown("watch")) return;
  player.focus();
  theatre.scrollIntoView({ block: "nearest" });
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) stepper.play();
}

function draw({ verdict, ...answer }, choice) {
  heading.textContent = answer.heading;
  number.value = answer.number ?? "";
  fill(by, answer.names);
  by.selectedIndex = choice.by < answer.names.length ? choice.by : 0;
  byField.hidden = answer.names.length < 2;
  if (answer.models) fill(model, answer.models);
  modelField.hidden = !answer.models?.[1];
  const parts = answer.figures ?? [];
  const audit = verdict ? [notice(verdict.tone, el("b", {}, verdict.heading), " ", verdict.text)] : [];
  // A log's warnings say what its audit could not check. A run's are about its figures.
  const isAbove = (part) => verdict?.tone === "doubt" && part.warning;
  messages.replaceChildren(...audit, ...drawParts(parts.filter(isAbove)));
  figures.replaceChildren(...drawParts(parts.filter((part) => !isAbove(part))));
  allFigures.hidden = !parts.length;
  theatre.hidden = !answer.sessions.length;
}

function turnTo(next, choice = {}, playing = false) {
  if (next !== source) by.replaceChildren();
  source = next;
  which.selectedIndex = sources.indexOf(source);
  which.hidden = sources.length < 2;
  runFields.hidden = !source.runs;
  load(choice, playing);
}

function add(name, next) {
  sources.push({ job: "recording", ...next });
  which.append(el("option", {}, name));
  return sources.at(-1);
}

async function open(file) {
  if (!file) return;
  const turn = ++turns;
  stop("watch");
  setWaiting(`Sending ${file.name}…`);
  try {
    const asked = { upload: await upload(file), name: file.name };
    if (turn === turns) turnTo(add(file.name, { asked: () => asked }));
  } catch (error) {
    if (turn === turns) fail(error);
  }
  chooser.value = "";
}

addTab({
  id: "watch",
  title: "Watch",
  opens: KINDS,

  build(panel) {
    if (KINDS.includes(lab.file?.kind)) {
      const asked = () => ({ function: model.value, sessions: count.value, seed: seed.value });
      source = add(lab.file.name, { asked, runs: lab.file.kind !== "log" });
    }
    modelField.hidden = byField.hidden = true;
    const opener = !lab.shared && [el("button", { onclick: () => chooser.click() }, "Open a log…"), chooser];
    const bar = el("div", { class: "card chooser" },
      el("div", { class: "row" }, field("Session", number), ranks, byField),
      runFields,
      el("div", { class: "row end" }, waiting, halt, which, opener),
    );
    panel.append(el("div", { class: "stack watching" }, bar, trouble, messages, theatre, allFigures));
    if (lab.shared) return;
    panel.addEventListener("dragover", (event) => event.preventDefault());
    panel.addEventListener("drop", (event) => {
      event.preventDefault();
      open(event.dataTransfer.files[0]);
    });
  },

  show(detail) {
    if (detail) turnTo(comparison, { session: detail.session, by: detail.strategy }, true);
    else if (shown?.key !== keyNow()) turnTo(source);
  },

  hide: player.pause,
});
