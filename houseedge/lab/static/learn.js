// The Learn tab. The lessons and their answers come from lessons.py.
import { lineChart } from "./charts.js";
import { drawParts, el, notice, sentence } from "./dom.js";
import { resultsView } from "./results.js";
import { ask, stop } from "./server.js";
import { addTab, applyPreset, complete, showTab } from "./shell.js";
import { stepperView } from "./watch.js";

const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
const failure = (error) => notice("failed", sentence(error.message));

// Things to do once a lesson is answered, by the name that the lesson gives.
const ACTIVITIES = {
  averages() {
    let seed = 1;
    const sides = el("input", { type: "number", min: 4, value: 4, onchange: roll });
    const again = el("button", { onclick: () => roll((seed = newSeed())) }, "Roll again");
    const [chart, words] = [el("div", {}), el("div", { role: "status" })];
    function draw({ lines, rolls, mark, exact }) {
      const label = "The average net of a roll so far";
      chart.replaceChildren(lineChart({ lines, mark, label, xLabel: "Rolls", yLabel: "Average net so far" }));
      const ends = lines.map((line) => el("b", { class: `end series-${line.series}` }, line.label));
      const after = `After ${rolls.toLocaleString("en")} rolls, ${lines.length} players average `;
      words.replaceChildren(el("p", {}, after, ends.flatMap((end, n) => [n ? ", " : "", end]), `. The dashed line is the exact value, ${exact}.`));
    }
    function roll() {
      ask("averages", { sides: sides.value, seed }, "activity").then(draw, (error) => {
        chart.replaceChildren();
        words.replaceChildren(failure(error));
      });
    }
    roll();
    const controls = el("div", { class: "row" }, el("label", {}, el("span", {}, "Sides of the second die"), sides), again);
    return [el("div", { class: "row apart" }, el("h2", {}, "Watch the average settle"), controls), chart, words];
  },

  clicks() {
    let game;
    const stake = el("input", { type: "number", min: 1, value: 10 });
    const messages = el("div", {});
    const table = stepperView({ onWager: (wager) => game.ruined || play([...game.bets, [wager, stake.value]]) });
    async function play(bets) {
      game.bets = bets;
      try {
        const { session, most, ruined } = await ask("clicks", { seed: game.seed, bets }, "activity");
        Object.assign(game, { taken: bets, ruined });
        stake.max = most;
        messages.replaceChildren(ruined ? notice("doubt", "Your money is gone. Start again?") : "");
        table.load([session]).show(session.rounds.length, bets.length > 0);
      } catch (error) {
        game.bets = game.taken;
        messages.replaceChildren(failure(error));
      }
    }
    function start() {
      game = { seed: newSeed(), taken: [] };
      play([]);
    }
    start();
    const controls = el("div", { class: "row" }, el("label", {}, el("span", {}, "Stake"), stake), el("button", { onclick: start }, "Start again"));
    return [el("div", { class: "row apart" }, el("h2", {}, "Click a number to play"), controls), messages, table.element];
  },
};

const guesses = new Map();
const contents = el("nav", { class: "card contents", "aria-label": "Lessons" });
const sheet = el("div", { class: "stack" });
const results = resultsView();
let lessons = [];
let played = null; // the preset whose results are on show
let isStale = false;

function openLesson(lesson, focus) {
  for (const lane of ["answer", "activity"]) stop(lane);
  results.abandon();
  for (const each of lessons) each.link.ariaCurrent = each === lesson ? "step" : null;
  const verdict = el("div", { class: "told", role: "status" });
  const choices = lesson.choices.map((choice) => el("button", { "aria-pressed": "false", onclick: () => guess(choice) }, choice));
  const title = el("h2", { tabindex: -1 }, lesson.title);
  const card = el("section", { class: "card lesson" },
    el("p", { class: "topic" }, lesson.topic), title, el("p", {}, lesson.setting),
    el("p", { class: "question", id: "question" }, lesson.question),
    el("div", { class: "row choices", role: "group", "aria-labelledby": "question" }, choices),
    verdict,
  );
  verdict.append(el("p", { class: "quiet" }, "Guess first. The answer is then worked out."));
  sheet.replaceChildren(card);
  if (focus) {
    lesson.link.scrollIntoView({ block: "nearest", inline: "center" });
    title.focus();
  }

  async function guess(choice) {
    if (card.classList.contains("answered")) return;
    choices.forEach((each, n) => (each.ariaPressed = lesson.choices[n] === choice));
    verdict.replaceChildren(el("p", { class: "quiet" }, "Working it out…"));
    try {
      reveal(choice, await ask("answer", { lesson: lesson.id }));
    } catch (error) {
      verdict.replaceChildren(failure(error));
    }
  }

  function reveal(choice, { right, working, why, preset, activity }) {
    guesses.set(lesson, choice);
    card.classList.add("answered");
    lesson.link.classList.add("done");
    choices.forEach((each, n) => {
      each.classList.toggle("right", right.includes(lesson.choices[n]));
      each.ariaDisabled = true;
    });
    const [tone, word] = right.includes(choice) ? ["passed", "Yes."] : ["doubt", "No."];
    verdict.replaceChildren(notice(tone, el("b", {}, `${word} The answer: ${right.join(" or ")}.`), " ", why));
    const change = () => {
      applyPreset(preset);
      showTab("try");
    };
    const next = lessons[lessons.indexOf(lesson) + 1];
    const doing = activity && el("section", { class: "card activity" }, ACTIVITIES[activity]());
    card.append(...drawParts(working));
    (doing || card).append(el("div", { class: "row onward" },
      el("button", { onclick: change }, "Change the settings"),
      next && el("button", { class: "primary", onclick: () => openLesson(next, true) }, `Next: ${next.title}`),
    ));
    if (doing) sheet.append(doing);
    results.element.querySelector(".figures").hidden = true;
    sheet.append(results.element);
    results.run(complete((played = preset)));
  }

  if (guesses.has(lesson)) guess(guesses.get(lesson));
}

addTab({
  id: "learn",
  title: "Learn",

  build(panel) {
    panel.append(el("div", { class: "learning" }, contents, sheet));
  },

  hide: () => (isStale = results.abandon() && results.element.isConnected),

  async show() {
    if (isStale) results.run(complete(played));
    if (lessons.length) return;
    try {
      lessons = await ask("lessons");
    } catch (error) {
      return sheet.replaceChildren(failure(error));
    }
    lessons.forEach((lesson, n) => {
      lesson.link = el("button", { onclick: () => openLesson(lesson, true) }, lesson.title);
      if (lesson.topic !== lessons[n - 1]?.topic) contents.append(el("h3", {}, lesson.topic));
      contents.append(lesson.link);
    });
    openLesson(lessons[0]);
  },
});
