"use strict";
/* The stepper's view of a whole casino through time, from casino/timeline.py. A step is a frame.

   timeline {title, note, tables: [name], people: [[name, a number for its kind]], series: [name], frames}
   frame    {clock, bank, seated, waiting, lost, queue: [person's index], values: for each series, text or null,
             tables: [{seated, round, last?: {words, mark, colour}, seats: [[person's index, net]]}]}

   `seats` and `queue` hold only the first few of `seated` and `waiting`. */

function floorView(timeline, { onPlayer }) {
  const { frames, people } = timeline;
  const queues = frames.some((frame) => frame.waiting || frame.lost);
  const count = frames.length - 1;
  const chart = (name, value) => {
    const line = frames.flatMap((frame, step) => (value(frame) === null ? [] : [[step, String(value(frame))]]));
    return { name, value, ...lineChart(name, [line], count, { held: true }) };
  };
  const takings = chart("The Bank's net", (frame) => frame.bank);
  const small = [
    chart("Seated", (frame) => frame.seated),
    ...(queues ? [chart("Waiting", (frame) => frame.waiting)] : []),
    ...timeline.series.map((name, n) => chart(name, (frame) => frame.values[n] ?? null)),
  ];
  // Each table keeps room for the most who ever sit there, so that nothing jumps.
  const most = timeline.tables.map((_, n) => Math.max(...frames.map((frame) => frame.tables[n].seats.length)));
  const more = (shown, all) => all > shown.length && made("li.more", {}, `and ${all - shown.length} more`);

  function person(number, net) {
    const [name, kind] = people[number];
    const parts = [made("i.chip", {}), made("span", {}, name), net && made(`b.${tone(net)}`, {}, net)];
    if (!(onPlayer && net)) return made(`li.colour-${kind % 6}`, {}, made("span.person", {}, parts));
    const button = made("button.person", { type: "button", title: "Watch this visit", "data-key": number }, parts);
    button.addEventListener("click", () => onPlayer(name));
    return made(`li.colour-${kind % 6}`, {}, button);
  }

  function table({ seated, round, last, seats }, n) {
    const roll = last && made("span", { ...image(last.words), title: last.words }, last.mark.length <= LONGEST_TOKEN ? token(last) : last.words);
    return made(
      seated ? "li.pit" : "li.pit.empty", {},
      made("div.top", {}, made("div", {}, made("b", {}, timeline.tables[n]), made("span", {}, seated ? `Round ${round}` : "Nobody is playing")), seated > 0 && roll),
      made("ul.people", { "--most": most[n] }, seats.map(([number, net]) => person(number, net)), more(seats, seated)),
    );
  }

  const figure = (name, value) => made("div", {}, made("dt", {}, name), made("dd", {}, String(value)));
  return {
    count,
    unit: "step",
    faults: [],
    position: (step) => frames[step].clock,
    charts: [takings],
    draw(step) {
      const frame = frames[step];
      const counts = [figure("Seated", frame.seated), queues && [figure("Waiting", frame.waiting), figure("Left unseated", frame.lost)]];
      const clock = made("p.clock", {}, frame.clock);
      const waiting = made("ul.people", {}, frame.queue.map((number) => person(number)), more(frame.queue, frame.waiting));
      const series = small.map((each) => {
        each.show(step);
        return made("div", {}, made("p", {}, made("span", {}, each.name), made("b", {}, String(each.value(frame) ?? ""))), each.element);
      });
      return [
        made("div.table.overview", {}, clock, bank("The Bank's net", frame.bank), made("dl", {}, counts)),
        queues && made("div.queue", {}, made("b", {}, "Queue"), frame.waiting ? waiting : made("span.idle", {}, "Nobody is waiting.")),
        made("ul.pits", {}, frame.tables.map(table)),
        made("div.series", {}, series),
      ];
    },
    inWords(step) {
      const { clock, seated, waiting, bank } = frames[step];
      return `${clock}. ${seated} seated${queues ? `, ${waiting} waiting` : ""}. The Bank's net is ${bank}.`;
    },
  };
}
