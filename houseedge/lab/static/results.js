// The verdict, and each strategy's figures and charts. Try, Write and the lessons each have one.
import { barChart, extent, lineChart } from "./charts.js";
import { drawParts, el, notice, sentence } from "./dom.js";
import { takeAway } from "./export.js";
import { ask, stop } from "./server.js";
import { applyPreset, hasTab, isShown, onChange, settings as pageSettings, showTab } from "./shell.js";

const EXACT_WORDS = { exact: "exact", nearly: "nearly exact", within: "certainly" };
const CHANCE = "About one interval in twenty misses the exact answer, by chance.";
let views = 0;

// A range for each chart's values. They are all the same, unless that would flatten one to a line.
function onOneScale(values) {
  const [low, high] = extent(values.flat());
  return values.map(extent).map(([a, b]) => (a < b && 40 * (b - a) < high - low ? [a, b] : [low, high]));
}

// `onSettled(answer)` hears the figures, or the error that came in their place.
export function resultsView({ onSettled } = {}) {
  const lane = `results-${views++}`;
  const summary = el("div", { class: "summary", role: "status" });
  const trouble = el("div", {});
  const halt = el("button", { onclick: () => fail(new Error("you stopped this run")) }, "Stop");
  const busy = el("div", { class: "busy row" }, el("span", {}, "Playing…"), halt);
  const cards = el("div", { class: "runs" });
  const key = el("p", { class: "quiet key" });
  const details = el("div", {});
  const exports = takeAway();
  const figures = el("div", { class: "stack figures", hidden: true },
    el("section", { class: "card verdict", "aria-label": "Verdict" }, summary),
    cards,
    key,
    el("details", { class: "card" }, el("summary", {}, "All the figures"), details),
    exports.element,
  );
  const element = el("div", { class: "results" }, busy, trouble, figures);
  let wanted, shown;
  let panels = [];

  function setState(state) {
    element.dataset.state = state;
    // Figures that belong to other settings can be neither used nor read out.
    figures.inert = state === "failed";
  }

  function fail(error) {
    stop(lane);
    const again = el("button", { class: "plain", onclick: () => run(wanted) }, "Try again");
    trouble.replaceChildren(notice("failed", sentence(error.message), " ", again));
    setState("failed");
    onSettled?.(error);
  }

  function watch(strategy, session) {
    if (JSON.stringify(shown) !== JSON.stringify(pageSettings)) applyPreset(shown);
    showTab("watch", { strategy, session });
  }

  function draw(answer) {
    summary.replaceChildren(
      ...answer.verdicts.map((text) => el("p", { class: "says" }, text)),
      ...answer.warnings.map((text) => notice("doubt", text)),
      el("p", { class: "quiet" }, answer.about.join(" ")),
    );
    // Each card stays in place, and its old paths fade, until the new ones come.
    panels = answer.runs.map((_, n) => panels[n] ?? runPanel(n, (session) => watch(n, session)));
    if (cards.children.length !== panels.length) cards.replaceChildren(...panels.map((p) => p.element));
    const ranges = onOneScale(answer.runs.map(({ finals: f }) => (f.width ? [f.low - f.width, f.high + f.width] : [])));
    answer.runs.forEach((run, n) => panels[n].showFigures(run, answer, ranges[n]));
    shown.strategies.forEach((each, n) => panels[n].element.classList.toggle("own", each.own));
    key.textContent = `${answer.key} ${CHANCE}`;
    details.replaceChildren(...drawParts(answer.details));
    exports.show(shown, answer);
    figures.hidden = false;
  }

  function drawPaths(answers, bankroll) {
    const along = (axis) => answers.map((each) => each.paths.flatMap((path) => path.points.map((p) => p[axis])));
    const [xRange, yRanges] = [extent(along(0).flat()), onOneScale(along(1))];
    const start = Math.max(bankroll, 1);
    yRanges.forEach((yRange, n) => {
      const unit = Math.max(-yRange[0], yRange[1]) > 50 * start ? start : null;
      panels[n].showPaths(answers[n], { xRange, yRange, unit, mark: bankroll });
    });
  }

  async function run(settings) {
    const asked = (wanted = structuredClone(settings));
    let answer;
    setState("playing");
    try {
      answer = await ask("figures", asked, lane);
    } catch (error) {
      return fail(error);
    }
    shown = asked;
    trouble.replaceChildren();
    draw(answer);
    setState("drawing");
    onSettled?.(answer);
    const orElse = (failure) => (error) => panels.map(() => failure(error.message));
    const paths = await ask("paths", asked, lane).catch(orElse((note) => ({ paths: [], note })));
    drawPaths(paths, answer.bankroll);
    setState("solving");
    const exact = await ask("exact", asked, lane).catch(orElse((why) => ({ figures: {}, notes: [why] })));
    exact.forEach((each, n) => panels[n].showExact(each));
    setState("done");
  }

  // A job that must come before a run, and that is shown and stopped as one. It settles only if it works.
  function first(job, asked) {
    setState("playing");
    return new Promise((resolve) => ask(job, asked, lane).then(resolve, fail));
  }

  // Stops any work that is under way, and says whether there was some.
  function abandon() {
    stop(lane);
    return !["done", "failed"].includes(element.dataset.state);
  }

  setState("done");
  return { element, run, first, abandon };
}

// Keeps results up with the page's settings while their tab is shown. It gives that tab's hooks.
export function following(id, results) {
  let isStale = true;
  const show = (detail) => {
    if (!isShown(id) || !isStale) return;
    isStale = false;
    if (!detail?.asItIs) results.run(pageSettings);
  };
  onChange(() => {
    isStale = true;
    show();
  });
  return { show, hide: () => (isStale = results.abandon() || isStale) };
}

function runPanel(series, watch) {
  const name = el("h2", {});
  const tiles = el("dl", { class: "tiles" });
  const notes = el("div", { class: "quiet" });
  const paths = el("figure", { class: "paths" });
  const finals = el("figure", {});
  const ranks = ["worst", "median", "best"].map((rank) => el("button", { onclick: () => watch(rank) }, rank));
  const watching = el("div", { class: "row ranks", hidden: !hasTab("watch") }, "Watch the", ranks, "session");
  const parts = [name, el("div", { class: "tiled" }, tiles), el("div", {}, paths, watching), el("div", {}, finals, notes)];
  const element = el("section", { class: `card run series-${series}` }, parts);
  let exact = {};

  return {
    element,

    showFigures(run, { titles, bankroll }, xRange) {
      name.textContent = run.name;
      element.setAttribute("aria-label", run.name);
      exact = {};
      tiles.replaceChildren(...Object.entries(titles).map(([figure, title]) => {
        const [value, interval] = run.figures[figure];
        exact[figure] = el("small", { class: "exact" });
        return el("div", { "data-figure": figure },
          el("dt", {}, title),
          el("dd", {}, el("b", {}, value), el("small", { class: "interval" }, interval), exact[figure]),
        );
      }));
      notes.replaceChildren();
      const bars = run.finals;
      const label = `The final balances of ${run.name}`;
      const axes = { xLabel: "Final balance", yLabel: "Sessions (%)", xRange, mark: bankroll };
      finals.replaceChildren(
        el("figcaption", {}, "How the sessions end"),
        bars.width ? barChart({ bars, series, label, ...axes }) : el("p", {}, "Too large to draw."),
        el("small", {}, bars.left_out),
      );
    },

    showPaths(answer, scales) {
      const lines = answer.paths.map((path) => ({ ...path, series }));
      const onPick = hasTab("watch") ? watch : null;
      const axes = { xLabel: "Round", yLabel: "Credits", ...scales };
      if (!lines.length) return paths.replaceChildren(el("p", { class: "quiet" }, sentence(answer.note)));
      paths.replaceChildren(
        el("figcaption", {}, answer.note, onPick && el("small", {}, "Click one to watch it")),
        lineChart({ lines, label: answer.note, onPick, ...axes }),
      );
    },

    showExact(answer) {
      for (const [figure, value] of Object.entries(answer.figures)) {
        exact[figure].textContent = `${EXACT_WORDS[answer.kind]} ${value}`;
      }
      const heading = answer.kind ? "About the exact answer" : "Why there is no exact answer";
      const reasons = answer.notes.map((text) => el("p", {}, sentence(text)));
      if (reasons.length) notes.append(el("details", {}, el("summary", {}, heading), reasons));
    },
  };
}
