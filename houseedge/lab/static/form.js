// The settings. A game's fields come from its own settings, and a strategy's from its arguments.
import { capital, drawParts, el, notice, sentence } from "./dom.js";
import { ask, stop } from "./server.js";
import { changed, lab, settings } from "./shell.js";

const TYPING_PAUSE = 300;
const SLIDING_PAUSE = 40;
const AMOUNTS = [1, 2, 3, 4, 5, 10, 15, 20, 25, 50, 75, 100, 150, 200, 250, 500, 750, 1000];

// `usual` is what an empty field means. A slider runs over its `stops`.
const MONEY = {
  stake: { title: "Stake", stops: AMOUNTS.slice(0, 12) },
  bankroll: { title: "Bankroll", usual: 100, stops: [...AMOUNTS.slice(5), 2000, 5000, 10000] },
  rounds: { title: "Rounds", usual: 100, stops: [...AMOUNTS, 2000, 5000] },
  table_max: { title: "Table maximum", usual: "none", stops: [...AMOUNTS.slice(1), ""] },
};
const LIMITS = {
  table_min: { title: "Table minimum", usual: "one chip" },
  stop_win: { title: "Leave after winning", usual: "never" },
  stop_loss: { title: "Leave after losing", usual: "never" },
  shoes: { title: "Leave after so many shoes", usual: "never" },
  shooters: { title: "Leave after so many shooters", usual: "never" },
  credit: { title: "Credit", usual: 0 },
  chip: { title: "Chip", usual: "automatic" },
  when_short: { title: "When short of a stake", choices: ["all-in", "restart", "stop"] },
  when_capped: { title: "When over the maximum", choices: ["cap", "restart", "stop"] },
};
const RUN = {
  sessions: { title: "Sessions", usual: 10000 },
  seed: { title: "Seed", usual: 1 },
};

let timer;
let lastId = 0;

function change(pause = 0) {
  clearTimeout(timer);
  timer = setTimeout(changed, pause);
}

const titleOf = (name) => capital(name.replaceAll("_", " "));
const option = (value, text = value) => el("option", { value }, text);

// An address may name something that is not on offer, and the server then says so.
function select(choices, value, attributes) {
  const all = choices.includes(value) ? choices : [...choices, value];
  return Object.assign(el("select", attributes, all.map((each) => option(each))), { value });
}

// A control for `values[name]`, which is left out of the settings while it has its usual value.
function field(values, name, { title = titleOf(name), usual = "", stops, choices, after }) {
  const id = `field-${++lastId}`;
  const set = (text, pause) => {
    if (text.trim()) values[name] = text;
    else delete values[name];
    change(pause);
    after?.();
  };
  let control, slider;
  if (typeof usual === "boolean") {
    const onchange = () => set(control.checked === usual ? "" : String(control.checked));
    const checked = (values[name] ?? String(usual)).toLowerCase() === "true";
    control = el("input", { id, type: "checkbox", checked, onchange });
  } else if (choices) {
    const onchange = () => set(control.value === (usual || choices[0]) ? "" : control.value);
    control = select(choices, values[name] ?? (usual || choices[0]), { id, onchange });
  } else {
    const oninput = () => set(control.value, TYPING_PAUSE);
    const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    control = el("input", { id, value: values[name], placeholder: usual, oninput, ...plain });
    slider = stops && sliderFor(control, title, stops, (text) => set(text, SLIDING_PAUSE));
  }
  return el("div", { class: "field" }, el("label", { for: id }, title), control, slider);
}

function sliderFor(box, title, stops, set) {
  const slider = el("input", { type: "range", max: stops.length - 1, "aria-label": `${title} slider` });
  const follow = () => {
    const text = box.value || box.placeholder;
    const at = stops.findIndex((each) => each >= Number(text));
    if (document.activeElement !== slider) slider.value = at < 0 ? stops.length - 1 : at;
    slider.setAttribute("aria-valuetext", text);
  };
  slider.addEventListener("input", () => {
    set((box.value = String(stops[slider.value])));
    follow();
  });
  for (const event of ["input", "change"]) box.addEventListener(event, follow);
  follow();
  return slider;
}

const fieldsFor = (values, specs) => Object.entries(specs).map(([name, spec]) => field(values, name, spec));

const fold = (title, open, children) => el("details", { open }, el("summary", {}, title), children);

// On a phone the groups start closed, so that the results are in sight.
function group(title, ...children) {
  const open = matchMedia("(min-width: 56rem)").matches;
  return el("details", { class: "group", open }, el("summary", {}, el("h2", {}, title)), children);
}

export function settingsForm() {
  const [chooser, about, rules, wager, picks, money, limits, run] = Array.from({ length: 8 }, () => el("div"));
  about.className = "quiet about";
  const odds = oddsDialog();
  const add = el("button", { onclick: addStrategy }, "Add a strategy");
  const more = fold("More limits", false, limits);
  const element = el("section", { class: "card settings", "aria-label": "Settings" },
    group("Game", chooser, about, rules, wager),
    group("Money and limits", money, more),
    group("Strategies", picks, add),
    group("The run", run),
    odds.element,
  );

  function chooseGame({ target }) {
    Object.assign(settings, { game: target.value, rule: {} });
    delete settings.options.on;
    for (const pick of settings.strategies) delete pick.param.on;
    changed();
    fillStrategies();
    fillGame();
  }

  // A rule may change the wagers. The rules' own fields are then left alone, as one has the focus.
  async function fillGame(withRules = true) {
    if (withRules) for (const part of [about, rules, wager]) part.replaceChildren();
    const game = await ask("game", settings).catch(() => null); // the results show the error
    if (!game) return;
    about.textContent = game.description;
    const after = () => fillGame(false);
    const specs = Object.entries({ ...blank(settings.rule), ...game.settings });
    if (withRules) {
      const fields = specs.map(([name, usual]) => field(settings.rule, name, { usual, after }));
      const open = Object.keys(settings.rule).length > 0;
      rules.replaceChildren(...(fields.length > 3 ? [fold("Its rules", open, fields)] : fields));
    }
    const usual = String(game.usual_wager);
    // A wager with a number in it is typed.
    const choices = game.numbered_wagers ? undefined : game.wagers;
    const title = choices ? "Wager" : `Wager: ${game.numbered_wagers}`;
    const on = field(settings.options, "on", { title, usual, choices });
    const onclick = () => {
      const chosen = settings.options.on ?? usual;
      odds.open(choices ?? [...new Set([chosen, ...game.wagers])], chosen);
    };
    wager.replaceChildren(on, el("button", { class: "plain", onclick }, "See the odds"));
    const stake = money.querySelector("input");
    stake.placeholder = game.usual_stake;
    stake.dispatchEvent(new Event("change")); // for its slider
  }

  function addStrategy() {
    const unused = lab.strategies.find(({ name }) => settings.strategies.every((each) => each.name !== name));
    settings.strategies.push({ name: unused.name, param: {}, own: unused.own ?? false });
    restack(settings.strategies.length - 1);
  }

  function restack(focused) {
    changed();
    fillStrategies();
    picks.querySelectorAll(".choice select")[focused].focus();
  }

  function strategyRow(pick, n) {
    const known = lab.strategies.find(({ name }) => name === pick.name) ?? { arguments: {} };
    const onchange = ({ target }) => {
      const { name, own = false } = lab.strategies.find((each) => each.name === target.value) ?? pick;
      settings.strategies[n] = { name, own, param: {} };
      restack(n);
    };
    const remove = () => {
      settings.strategies.splice(n, 1);
      restack(Math.max(0, n - 1));
    };
    const names = lab.strategies.map(({ name }) => name);
    const specs = Object.entries({ ...blank(pick.param), ...known.arguments });
    const titles = { on: "Its own wager", stake: "Its own stake" };
    return el("div", { class: `pick series-${n}` },
      el("div", { class: "choice" },
        select(names, pick.name, { "aria-label": `Strategy ${n + 1}`, onchange }),
        settings.strategies.length > 1 && el("button", { "aria-label": `Remove ${pick.name}`, onclick: remove }, "×"),
      ),
      el("div", { class: "quiet about" }, known.about),
      specs.length > 0 && fold("Adjust", Object.keys(pick.param).length > 0,
        specs.map(([name, usual]) => field(pick.param, name, { usual, title: titles[name] })),
      ),
    );
  }

  function fillStrategies() {
    picks.replaceChildren(...settings.strategies.map(strategyRow));
    add.hidden = settings.strategies.length >= lab.mostStrategies;
  }

  function newSeed() {
    const seed = run.querySelectorAll("input")[1];
    seed.value = settings.options.seed = String(Math.floor(Math.random() * 1e6));
    changed();
  }

  function fill() {
    chooser.replaceChildren(select(lab.games, settings.game, { "aria-label": "Game", onchange: chooseGame }));
    money.replaceChildren(...fieldsFor(settings.options, MONEY));
    limits.replaceChildren(...fieldsFor(settings.options, LIMITS));
    more.open = Object.keys(LIMITS).some((name) => name in settings.options);
    const again = el("button", { class: "plain", onclick: newSeed }, "Roll again, with a new seed");
    run.replaceChildren(...fieldsFor(settings.options, RUN), again);
    fillStrategies();
    fillGame();
  }

  return { element, fill };
}

// What an address gave has a field even if it is unknown, so that it can be emptied.
const blank = (values) => Object.fromEntries(Object.keys(values).map((name) => [name, ""]));

function oddsDialog() {
  const [chooser, sheet] = [el("div"), el("div", { class: "sheet" })];
  const close = el("button", { onclick: () => element.close() }, "Close");
  const element = el("dialog", { "aria-label": "The odds", onclose: () => stop("odds") },
    el("div", { class: "row apart" }, el("div", { class: "row" }, el("h2", {}, "The odds of"), chooser), close),
    sheet,
  );

  async function show(on) {
    sheet.replaceChildren(el("p", { class: "quiet" }, "Working them out…"));
    const failed = (error) => [notice("failed", sentence(error.message))];
    sheet.replaceChildren(...(await ask("odds", { ...settings, on }).then(drawParts, failed)));
  }

  function open(wagers, on) {
    const menu = select(wagers, on, { "aria-label": "Odds of", onchange: () => show(menu.value) });
    menu.prepend(option("", "every wager"));
    chooser.replaceChildren(menu);
    element.showModal();
    show(on);
  }

  return { element, open };
}
