"use strict";
/* The stepper's pieces: wheels, dice, cards, reels and charts. It knows no game.

   Whatever moves is drawn in its last place, and stepper.css brings it there. `--turn`, from 0 to 1,
   says how far through the roll a piece appears. */

const SVG_TAGS = ["svg", "g", "line", "polyline", "path", "circle", "text"];
const SUITS = { s: ["\u2660", "spades"], h: ["\u2665", "hearts"], d: ["\u2666", "diamonds"], c: ["\u2663", "clubs"] };
const RANKS = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10" };
// Which of a die's nine places have a pip.
const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };
const LONGEST_TOKEN = 5; // characters
const hues = new Map();

// `made("li.card.red", {title, "--turn": 0}, ...children)`. A child that is a string becomes text.
function made(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}
const image = (label) => ({ role: "img", "aria-label": label });
const unseen = (text) => made("span.unseen", {}, text);
const tone = (amount) => ({ "+": "won", "-": "lost" })[amount[0]] ?? "";
const list = (name, texts) => texts && made(`ul.${name}`, {}, texts.map((text) => made("li", {}, text)));
const token = (scene) => made("span.token", { "data-colour": scene.colour }, scene.mark);

// While the round is under way, it shows the amount from `before`.
const purse = (name, amount, before) => made("span.purse", { "data-before": before }, made(`span.${name}.revealed`, {}, amount));

function bank(caption, total, before, change = "0") {
  const figures = made("p", {}, purse("takings", total, before), change !== "0" && made(`span.change.revealed.${tone(change)}`, {}, change));
  return made("div.bank", {}, made("i.tray", {}), made("div", {}, made("span", {}, caption), figures));
}

// It stops with the scene's pocket at the top, under the ball.
function wheel(pockets, scene, before) {
  const width = 360 / pockets.length;
  const angle = (of) => -width * Math.max(0, pockets.findIndex(([mark]) => mark === of?.mark));
  const [across, up] = [Math.sin((Math.PI * width) / 360), Math.cos((Math.PI * width) / 360)];
  const slice = `M0 0L${-91 * across} ${-91 * up}A91 91 0 0 1 ${91 * across} ${-91 * up}Z`;
  const slices = pockets.map(([mark, colour], n) =>
    made("g", { transform: `rotate(${n * width})`, "data-colour": colour }, made("path", { d: slice }), made("text", { y: -79 }, mark)),
  );
  const drawing = made(
    "svg", { viewBox: "-100 -100 200 200" },
    made("circle.rim", { r: 96 }),
    made("g.rotor", { "--from": `${angle(before) - 360}deg`, "--to": `${angle(scene)}deg` }, slices),
    made("circle.track", { r: 66 }), made("circle.hub", { r: 57 }),
    scene.mark && made("g.ball", {}, made("circle", { cy: -66, r: 5 })),
  );
  return made("div.wheel", { "aria-hidden": true }, drawing, scene.mark && made("div.revealed", {}, token(scene)));
}

function die(face, n) {
  const places = [..."012345678"].map((place) => made(PIPS[face]?.includes(place) ? "i.pip" : "i", {}));
  const tilt = { "--tilt": `${((Number(face) * 7 + n * 11) % 21) - 10}deg` };
  return Object.hasOwn(PIPS, face) ? made("span.die", { ...image(face), ...tilt }, places) : made("span.die.numbered", tilt, face);
}

function card(name, turn) {
  if (!Object.hasOwn(SUITS, name[1])) return made("span.card.plain", { "--turn": turn }, name);
  const [rank, [sign, suit]] = [name[0], SUITS[name[1]]];
  // The selector keeps a phone from drawing the suit as an emoji.
  const face = [rank === "T" ? "10" : rank, made("span", {}, `${sign}\ufe0e`)];
  return made("hd".includes(name[1]) ? "span.card.red" : "span.card", { ...image(`${RANKS[rank] ?? rank} of ${suit}`), "--turn": turn }, face);
}

// The cards fall in the order in which they were dealt, so a board comes in its stages.
function hands(all) {
  const count = 1 + Math.max(...all.flatMap((each) => each.order));
  const hand = ({ title, cards, order, words, house, others }) => {
    const dealt = made("div", {}, cards.split(" ").map((name, n) => card(name, order[n] / count)));
    return made(house ? "li.house" : others ? "li.others" : "li", {}, made("b", {}, title), dealt, made("span.revealed", {}, words));
  };
  return made("ul.hands", { "aria-label": "The hands" }, all.map(hand));
}

// Windows come one after another, and within each the reels stop from the left.
function windows(all) {
  const drawn = all.map(({ caption, rows }, n) => {
    const symbol = (name, reel, row) => {
      // A tint of its own lets the eye match a symbol across the reels.
      if (!hues.has(name)) hues.set(name, hues.size * 137.5);
      return made("td", { "--hue": hues.get(name), "--turn": (n + reel / row.length) / all.length }, made("span", {}, name));
    };
    const body = made("tbody", {}, rows.map((row) => made("tr", {}, row.map(symbol))));
    return made("table.window", {}, made("caption", {}, caption), body);
  });
  return made("div.windows", {}, drawn);
}

function whatCameUp(scene, felt, before) {
  if (scene.hands) return hands(scene.hands);
  if (scene.windows) return windows(scene.windows);
  if (felt.wheel) return wheel(felt.wheel, scene, before);
  if (scene.dice) return made("div.dice", {}, scene.dice.map(die));
  return scene.mark?.length <= LONGEST_TOKEN && made("div.tossed", { "aria-hidden": true }, token(scene));
}

/* Lines through the steps, each a list of [step, amount as text]. `show` draws them as far as a step.
   A `held` value lasts until the next. */
function lineChart(label, lines, count, { marks = [], held = false } = {}) {
  const across = (step) => (1000 * step) / Math.max(1, count);
  // Bounded, so that the widest span of amounts is still a finite number.
  const height = (amount) => Math.max(-1e300, Math.min(Number(amount), 1e300));
  const amounts = lines.flat().map(([, amount]) => amount).sort((a, b) => height(a) - height(b));
  const [low, high] = [height(amounts[0]), height(amounts.at(-1))];
  const down = (amount) => (high > low ? 97 - 94 * ((height(amount) - low) / (high - low)) : 50);
  const corners = (line) => line.flatMap(([step, amount], n) => [...(held && n ? [[step, line[n - 1][1]]] : []), [step, amount]]);
  const paths = lines.map((line) => corners(line).map(([step, amount]) => [across(step), down(amount)]));
  const start = paths[0][0][1];
  const soFar = paths.map((_, n) => made(`polyline.so-far.colour-${n % 6}`, {}));
  const cursor = made("line.cursor", { y2: 100 });
  const drawing = made(
    "svg.path", { viewBox: "0 0 1000 100", preserveAspectRatio: "none", ...image(`${label}, between ${amounts[0]} and ${amounts.at(-1)}`) },
    marks.map((step) => made("line.fault", { x1: across(step), x2: across(step), y2: 100 })),
    made("line.start", { x2: 1000, y1: start, y2: start }),
    paths.map((path, n) => made(`polyline.whole.colour-${n % 6}`, { points: path.join(" ") })),
    soFar, cursor,
  );
  const end = (name, text) => made(`span.${name}`, { "aria-hidden": true }, text);
  return {
    element: made("div.chart", {}, drawing, end("caption", label), end("highest", amounts.at(-1)), end("lowest", amounts[0])),
    show(step) {
      soFar.forEach((line, n) => line.setAttribute("points", paths[n].filter(([x]) => x <= across(step)).join(" ")));
      for (const each of ["x1", "x2"]) cursor.setAttribute(each, across(step));
    },
  };
}
