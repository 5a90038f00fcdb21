"use strict";
/* Plays sessions round by round. It needs stepper.css, and nothing else.

   const stepper = mountStepper(element, sessions);
   stepper.load(sessions, chosen); stepper.show(step); stepper.play(); stepper.pause();

   Step 0 is before the first round. At each step, the element gets a "step" event, whose detail is
   {session, step}. Amounts are text, so that none is rounded. Every text is shown as text.

   session  {title, note, players, scenes, rounds}
   player   {name, about, start, memory: [[name, value]], or null if it is not known}
   round    {number, turns: for each player a turn, or null}
   turn     {scene: its index, net, balance, bets?: [[wager, stake, result]], notes?,
             memory?: [[name, value or null]], only what has changed}
   scene    {words, mark?, colour?, dice?: [face], windows?: [{caption, rows: [[symbol]]}],
             hands?: [{title, cards: "As Td", words?, others?}], notes?, faults?} */
function mountStepper(root, firstSessions) {
  const RECENT = 12;
  const LONGEST_TOKEN = 5; // characters
  const SPEEDS = [1, 2, 5, 20]; // rounds a second
  const SUITS = { s: ["\u2660", "spades"], h: ["\u2665", "hearts"], d: ["\u2666", "diamonds"], c: ["\u2663", "clubs"] };
  const RANKS = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
  // Which of a die's nine places have a pip.
  const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };
  const hues = new Map();
  let sessions, session, step, points, timer;

  // `made("li.card.red", {title}, ...children)`. A child that is a string becomes text.
  function made(selector, attributes, ...children) {
    const [tag, ...classes] = selector.split(".");
    const element = ["svg", "line", "polyline"].includes(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag);
    element.classList.add(...classes.filter(Boolean));
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== undefined) element.setAttribute(name, value);
    }
    element.append(...children.flat().filter(Boolean));
    return element;
  }
  const image = (label) => ({ role: "img", "aria-label": label });
  const unseen = (text) => made("span.unseen", {}, text);
  const tone = (amount) => ({ "+": "won", "-": "lost" })[amount[0]] ?? "";
  const list = (name, texts) => texts && made(`ul.${name}`, {}, texts.map((text) => made("li", {}, text)));

  // What came up

  const token = (scene) => made("span.token", { "data-colour": scene.colour }, scene.mark);

  function die(face) {
    const places = [..."012345678"].map((n) => made(PIPS[face]?.includes(n) ? "i.pip" : "i", {}));
    return Object.hasOwn(PIPS, face) ? made("span.die", image(face), places) : made("span.die.numbered", {}, face);
  }

  function card([rank, suit]) {
    const [sign, name] = SUITS[suit] ?? ["?", "an unknown suit"];
    const label = image(`${RANKS[rank] ?? rank} of ${name}`);
    // The selector keeps a phone from drawing the suit as an emoji.
    const face = [rank === "T" ? "10" : rank, made("span", {}, `${sign}\ufe0e`)];
    return made("hd".includes(suit) ? "span.card.red" : "span.card", label, face);
  }

  function hand({ title, cards, words, others }) {
    const dealt = made("div", {}, cards.split(" ").map(card));
    return made(others ? "li.others" : "li", {}, made("b", {}, title), dealt, made("span", {}, words));
  }

  function symbol(name) {
    const cell = made("td", {}, name);
    // A tint of its own lets the eye match a symbol across the reels.
    if (!hues.has(name)) hues.set(name, hues.size * 137.5);
    cell.style.background = `hsl(${hues.get(name)} 75% 87%)`;
    return cell;
  }

  function symbols({ caption, rows }) {
    const cells = rows.map((row) => made("tr", {}, row.map(symbol)));
    return made("table.window", {}, made("caption", {}, caption), made("tbody", {}, cells));
  }

  function drawn(scene) {
    if (scene.hands) return made("ul.hands", { "aria-label": "The hands" }, scene.hands.map(hand));
    if (scene.windows) return made("div.windows", {}, scene.windows.map(symbols));
    if (scene.dice) return made("div.dice", {}, scene.dice.map(die));
    return scene.mark?.length <= LONGEST_TOKEN && scene.mark !== scene.words && made("div", { "aria-hidden": true }, token(scene));
  }

  // The rolls before this one, as the first of these players who was there saw each.
  function recent(seats) {
    const rounds = session.rounds.slice(0, Math.max(0, step - 1));
    const turns = rounds.map((round) => seats.map((seat) => round.turns[seat]).find(Boolean));
    const scenes = turns.filter(Boolean).map((turn) => session.scenes[turn.scene]).filter((each) => each.mark);
    const items = scenes.slice(-RECENT).reverse().map((scene) => made("li", image(scene.words), token(scene)));
    return items.length > 0 && made("div.recent", {}, made("span", {}, "Before that, latest first"), made("ol", {}, items));
  }

  function felt(scene, seats) {
    const faults = scene.faults?.map((fault) => `Fails the audit: ${fault}`);
    const now = made("div.roll", {}, drawn(scene), made("p.outcome", {}, scene.words));
    return made("div.felt", {}, now, recent(seats), list("notes", scene.notes), list("faults", faults));
  }

  // The players

  function memoryAt(seat, until) {
    const memory = new Map(session.players[seat].memory);
    for (const round of session.rounds.slice(0, until)) {
      for (const [name, value] of round.turns[seat]?.memory ?? []) {
        if (value === null) memory.delete(name);
        else memory.set(name, value);
      }
    }
    return memory;
  }

  // What never changes in the session is only a setting, so it is listed apart.
  function remembered(seat) {
    const changes = session.rounds.flatMap((round) => round.turns[seat]?.memory ?? []);
    const names = new Set(changes.map(([name]) => name));
    const [before, after] = [Math.max(0, step - 1), step].map((until) => memoryAt(seat, until));
    const rows = [...names].map((name) => {
      const [was, now] = [before, after].map((memory) => memory.get(name) ?? "not set");
      const arrow = made("span", { "aria-hidden": true }, " \u2192 ");
      const value = was === now ? now : [made("span.was", {}, was), arrow, unseen(" becomes "), made("b", {}, now)];
      return made(was === now ? "div" : "div.changed", {}, made("dt", {}, name), made("dd", {}, value));
    });
    const fixed = session.players[seat].memory.filter(([name, value]) => !names.has(name) && value !== "None");
    return [
      made("p.label", {}, rows.length ? "Memory" : "Its memory never changes in these rounds."),
      rows.length > 0 && made("dl.memory", {}, rows),
      fixed.length > 0 && made("p.fixed", {}, `Throughout: ${fixed.map((pair) => pair.join(" = ")).join(", ")}`),
    ];
  }

  function wagers(bets) {
    if (!bets) return made("p.idle", {}, "No bet.");
    const headings = ["Wager", "Stake", "Result"].map((text) => made("th", { scope: "col" }, text));
    const row = ([wager, stake, result]) =>
      made("tr", {}, made("td", {}, wager), made("td", {}, stake), made(`td.${tone(result)}`, {}, result));
    return made("table.bets", {}, made("thead", {}, made("tr", {}, headings)), made("tbody", {}, bets.map(row)));
  }

  function seatCard(player, seat, turn, ownScene) {
    const turns = session.rounds.map((round) => round.turns[seat]);
    const latest = turns.slice(0, step).findLast(Boolean);
    const money = made("p.money", {}, unseen("Balance "), made("span.balance", {}, latest?.balance ?? player.start));
    if (turn) money.append(unseen(", this round "), made(`span.net.${tone(turn.net)}`, {}, turn.net));
    const away = turns.slice(step).some(Boolean) ? "Not at the table." : "Has left the table.";
    return made(
      `div.seat.colour-${seat % 6}`,
      { role: "group", "aria-label": player.name },
      made("div.heading", {}, made("b.name", {}, player.name), money),
      turn && ownScene && felt(session.scenes[turn.scene], [seat]),
      turn ? [wagers(turn.bets), list("notes", turn.notes)] : step > 0 && made("p.idle", {}, away),
      player.memory && remembered(seat),
      made("p.about", {}, player.about),
    );
  }

  // The controls

  const choice = made("select.session", { "aria-label": "Session" });
  const note = made("p.note", {});
  const chart = made("svg.path", { viewBox: "0 0 1000 100", preserveAspectRatio: "none", ...image("The balances through the session") });
  const [highest, lowest] = ["highest", "lowest"].map((name) => made(`span.${name}`, { "aria-hidden": true }));
  const slider = made("input.slider", { type: "range", min: 0, "aria-label": "Round" });
  const button = (name, action) => {
    const element = made(`button.${name.toLowerCase().replace(" ", "-")}`, { type: "button" }, name);
    element.addEventListener("click", action);
    return element;
  };
  const moves = { First: -Infinity, Back: -1, Next: 1, Last: Infinity };
  const [first, back, next, last] = Object.entries(moves).map(([name, by]) => button(name, () => go(step + by)));
  const toggle = button("Play", () => (timer ? pause() : play()));
  const toFault = button("Next fault", () => go(faultySteps().find((each) => each > step) ?? faultySteps()[0]));
  const speed = made("select.speed", { "aria-label": "Speed" }, SPEEDS.map((n) => made("option", { value: n }, `${n} a second`)));
  const position = made("p.round", {});
  const stage = made("div.stage", {});
  const status = made("p.unseen", { role: "status" });
  root.classList.add("stepper");
  root.replaceChildren(
    choice, note, made("div.chart", {}, chart, highest, lowest), slider,
    made("div.controls", {}, made("div", {}, first, back, next, last), made("div", {}, toggle, speed, toFault)),
    position, stage, status,
  );

  function faultySteps() {
    const faulty = (round) => round.turns.some((turn) => turn && session.scenes[turn.scene].faults);
    return session.rounds.flatMap((round, n) => (faulty(round) ? [n + 1] : []));
  }

  const across = (at) => (1000 * at) / Math.max(1, session.rounds.length);

  function plot() {
    const paths = session.players.map((player, seat) => {
      const path = session.rounds.flatMap(({ turns }, n) => (turns[seat] ? [[n + 1, turns[seat].balance]] : []));
      return [[(path[0]?.[0] ?? 1) - 1, player.start], ...path];
    });
    // Bounded, so that the widest span of balances is still a finite number.
    const height = (balance) => Math.max(-1e300, Math.min(Number(balance), 1e300));
    const balances = paths.flat().map(([, balance]) => balance).sort((a, b) => height(a) - height(b));
    const [low, high] = [height(balances[0]), height(balances.at(-1))];
    const down = (balance) => (high > low ? 97 - 94 * ((height(balance) - low) / (high - low)) : 50);
    points = paths.map((path) => path.map(([at, balance]) => [across(at), down(balance)]));
    [lowest.textContent, highest.textContent] = [balances[0], balances.at(-1)];
    const start = points[0][0][1];
    chart.replaceChildren(
      ...faultySteps().map((at) => made("line.fault", { x1: across(at), x2: across(at), y2: 100 })),
      made("line.start", { x2: 1000, y1: start, y2: start }),
      ...points.map((path, seat) => made(`polyline.whole.colour-${seat % 6}`, { points: path.join(" ") })),
      ...points.map((_, seat) => made(`polyline.so-far.colour-${seat % 6}`, {})),
      made("line.cursor", { y2: 100 }),
    );
  }

  function show(wanted) {
    const count = session.rounds.length;
    step = Math.max(0, Math.min(wanted, count));
    const round = session.rounds[step - 1];
    const turns = round?.turns ?? [];
    const scenes = [...new Set(turns.filter(Boolean).map((turn) => turn.scene))].map((n) => session.scenes[n]);
    const seats = session.players.map((player, seat) => seatCard(player, seat, turns[seat], scenes.length > 1));
    const shared = scenes.length > 1 ? [] : [felt(scenes[0] ?? { words: "Place your bets." }, [...seats.keys()])];
    stage.replaceChildren(...shared, made("div.seats", {}, seats));
    stage.classList.toggle("alone", seats.length === 1);
    position.textContent = round ? `Round ${round.number}` : "Start";
    slider.value = step;
    slider.setAttribute("aria-valuetext", position.textContent);
    chart.querySelectorAll(".so-far").forEach((line, seat) => {
      line.setAttribute("points", points[seat].filter(([x]) => x <= across(step)).join(" "));
    });
    for (const end of ["x1", "x2"]) chart.lastChild.setAttribute(end, across(step));
    for (const each of [first, back]) each.ariaDisabled = step === 0;
    for (const each of [next, last]) each.ariaDisabled = step === count;
    root.dispatchEvent(new CustomEvent("step", { detail: { session: choice.selectedIndex, step } }));
  }

  // One sentence for a screen reader, which could not keep up with play.
  function announce() {
    const turns = session.rounds[step - 1]?.turns ?? [];
    const told = turns.map((turn, seat) => {
      if (!turn) return "";
      const { words, faults } = session.scenes[turn.scene];
      const result = `${words}${faults ? ", which fails the audit" : ""}, ${turn.net}`;
      return ` ${session.players[seat].name}: ${result}, balance ${turn.balance}.`;
    });
    status.textContent = `${position.textContent}.${told.join("")}`;
  }

  function go(wanted) {
    show(wanted);
    pause();
  }

  function pause() {
    timer = clearInterval(timer);
    toggle.textContent = "Play";
    announce();
  }

  function play() {
    clearInterval(timer);
    if (step === session.rounds.length) show(0);
    toggle.textContent = "Pause";
    timer = setInterval(() => {
      show(step + 1);
      if (step === session.rounds.length || !root.isConnected) pause();
    }, 1000 / speed.value);
  }

  function choose() {
    session = sessions[choice.selectedIndex];
    note.textContent = session.note;
    slider.max = session.rounds.length;
    toFault.hidden = !faultySteps().length;
    plot();
    go(0);
  }

  function load(given, chosen = 0) {
    sessions = given;
    choice.replaceChildren(...sessions.map(({ title }) => made("option", {}, title)));
    choice.selectedIndex = chosen;
    choose();
  }

  choice.addEventListener("change", choose);
  speed.addEventListener("change", () => timer && play());
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  chart.addEventListener("click", (event) => {
    const box = chart.getBoundingClientRect();
    go(Math.round((session.rounds.length * (event.clientX - box.left)) / box.width));
    slider.focus({ preventScroll: true });
  });
  // Assigned, so that mounting on the same element again leaves one handler.
  root.onkeydown = (event) => {
    if (event.target.matches("select") || event.altKey || event.ctrlKey || event.metaKey) return;
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (by) go(step + by);
    else if (event.key === " " && event.target === slider) toggle.click();
    else return;
    event.preventDefault();
  };
  load(firstSessions);
  return { load, show: go, play, pause };
}
