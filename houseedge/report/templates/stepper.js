"use strict";
/* Plays sessions round by round, and whole casinos through time. It needs stepper.css and the other
   three stepper scripts, which draw them and give their formats. None is a module, as a report
   cannot import a file.

   const stepper = mountStepper(element, sessions, {onWager, onPlayer});
   stepper.load(sessions, chosen); stepper.show(step, moving); stepper.play(); stepper.pause();

   With `onWager` a table's wagers are the only controls, and with `onPlayer` a casino's players are
   buttons. Each gets the name that was clicked.
   Amounts are text, so that none is rounded. Every text is shown as text. */

const SPEEDS = [0.5, 1, 2, 5, 20, 100]; // steps a second
const FASTEST_WITH_MOTION = 2;
const SECONDS_BETWEEN_ANNOUNCEMENTS = 10;
const KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };

function mountStepper(root, firstSessions, handlers = {}) {
  const places = new WeakMap(); // the step at which each session was left
  let sessions, session, view, step, timer, announcedAt;

  const button = (name, action) => {
    const element = made(`button.${name.toLowerCase().replace(" ", "-")}`, { type: "button" }, name);
    element.addEventListener("click", action);
    return element;
  };
  const moves = { First: -Infinity, Back: -1, Next: 1, Last: Infinity };
  const [first, back, next, last] = Object.entries(moves).map(([name, by]) => button(name, () => move(by)));
  const toggle = button("Play", () => (timer ? pause() : play()));
  const toFault = button("Next fault", () => go(view.faults.find((each) => each > step) ?? view.faults[0]));
  const choice = made("select.session", { "aria-label": "Session" });
  const speed = made("select.speed", { "aria-label": "Speed" });
  const slider = made("input.slider", { type: "range", min: 0, "aria-label": "Position" });
  const [position, note, charts] = ["p.round", "p.note", "div.charts"].map((selector) => made(selector, {}));
  const stage = made("div.stage", { tabindex: -1 });
  const status = made("p.unseen", { role: "status" });
  root.classList.add("stepper");
  root.classList.toggle("betting", Boolean(handlers.onWager));
  root.replaceChildren(
    choice, charts, slider,
    made("div.controls", {}, position, made("div", {}, first, back, next, last), made("div", {}, toggle, speed, toFault)),
    stage, note,
    made("p.keys", {}, "Keys: space plays and pauses, \u2190 and \u2192 step, Home and End jump, + and \u2212 change the speed."),
    status,
  );

  function show(wanted, moving) {
    step = Math.max(0, Math.min(wanted, view.count));
    const focused = stage.querySelector(":focus");
    stage.classList.remove("moving");
    // It never shrinks during play, so that what lies below it keeps still.
    stage.style.minHeight = timer ? `${stage.offsetHeight}px` : "";
    stage.replaceChildren(...view.draw(step).filter(Boolean));
    if (focused) {
      const same = [...stage.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused.dataset.key);
      (same ?? stage).focus({ preventScroll: true });
    }
    if (moving && view.moveMoney && speed.value <= FASTEST_WITH_MOTION && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      view.moveMoney(stage);
      stage.style.setProperty("--beat", `${0.9 / speed.value}s`);
      stage.classList.add("moving");
    }
    position.textContent = view.position(step);
    slider.value = step;
    for (const chart of view.charts) chart.show(step);
    for (const each of [first, back]) each.ariaDisabled = step === 0;
    for (const each of [next, last]) each.ariaDisabled = step === view.count;
  }

  function announce(text) {
    status.textContent = text;
    announcedAt = performance.now();
  }

  function go(wanted, moving) {
    timer = clearInterval(timer);
    show(wanted, moving);
    pause();
  }

  const move = (by) => go(step + by, by === 1 && step < view.count);

  function pause() {
    timer = clearInterval(timer);
    toggle.textContent = "Play";
    slider.setAttribute("aria-valuetext", position.textContent);
    announce(view.inWords(step));
  }

  // A screen reader could not keep up with play, so it hears only now and then how things stand.
  function play() {
    clearInterval(timer);
    if (step === view.count) show(0);
    toggle.textContent = "Pause";
    slider.setAttribute("aria-valuetext", "Playing");
    announce("Playing.");
    const by = Math.ceil(speed.value / 20);
    const advance = () => {
      show(step + by, true);
      if (step === view.count || !root.offsetParent) pause();
      else if (performance.now() - announcedAt > 1000 * SECONDS_BETWEEN_ANNOUNCEMENTS) announce(view.inWords(step));
    };
    timer = setInterval(advance, (1000 * by) / speed.value);
    advance();
  }

  function choose() {
    const unit = view?.unit;
    if (session) places.set(session, step);
    session = sessions[choice.selectedIndex];
    view = (session.frames ? floorView : tableView)(session, handlers);
    if (view.unit !== unit) {
      const named = (n) => (n < 1 ? `${60 * n} ${view.unit}s a minute` : `${n} a second`);
      speed.replaceChildren(...SPEEDS.map((n) => made("option", { value: n }, named(n))));
      speed.value = session.frames ? 5 : SPEEDS[0];
    }
    note.textContent = session.note;
    slider.max = view.count;
    toFault.hidden = !view.faults.length;
    charts.replaceChildren(...view.charts.map((chart) => chart.element));
    go(places.get(session) ?? 0);
  }

  function load(given, chosen = 0) {
    sessions = given;
    choice.replaceChildren(...sessions.map(({ title }) => made("option", {}, title)));
    choice.selectedIndex = chosen;
    choice.disabled = sessions.length === 1;
    choose();
  }

  function changeSpeed(by) {
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, SPEEDS.length - 1));
    if (timer) play();
    announce(`Speed: ${speed.selectedOptions[0].text}.`);
  }

  choice.addEventListener("change", choose);
  speed.addEventListener("change", () => timer && play());
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  // Assigned, so that mounting on the same element again leaves one handler.
  root.onclick = (event) => {
    const box = event.target.closest(".path")?.getBoundingClientRect();
    if (!box || handlers.onWager) return;
    go(Math.round((view.count * (event.clientX - box.left)) / box.width));
    slider.focus({ preventScroll: true });
  };
  root.onkeydown = (event) => {
    if (handlers.onWager || event.target.matches("select") || event.altKey || event.ctrlKey || event.metaKey) return;
    if (Object.hasOwn(KEYS, event.key)) move(KEYS[event.key]);
    else if (["+", "=", "-"].includes(event.key)) changeSpeed(event.key === "-" ? -1 : 1);
    else if (event.key === " " && !event.target.matches("button")) toggle.click();
    else return;
    event.preventDefault();
  };
  load(firstSessions);
  return { load, show: go, play, pause };
}
