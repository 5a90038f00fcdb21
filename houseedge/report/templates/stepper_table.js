"use strict";
/* The stepper's view of a session, round by round, from casino/steps.py. Step 0 is before the first.

   session  {title, note, players, felts, scenes, rounds}
   player   {name, about, start, memory: [[name, value]], or null if it is not known}
   round    {number, bank: [its net so far, its net in this round], turns: for each player a turn, or null}
   turn     {scene: its index, net, balance, bets?: [[wager, stake, result]], notes?,
             memory?: [[name, value or null]], only what has changed}
   felt     {wheel?: [[mark, colour]], layout?: [[wager]]}
   scene    {words, mark?, colour?, felt?: its index, dice?: [face], windows?: [{caption, rows: [[symbol]]}],
             hands?: [{title, cards: "As Td", order: [each card's place in the deal], words?, house?, others?}],
             notes?, faults?} */

const RECENT = 12;
const MOST_BOXES = 16;

function tableView(session, { onWager }) {
  const { players, rounds, scenes } = session;
  const everyone = [...players.keys()];
  const turnsOf = players.map((_, seat) => rounds.map((round) => round.turns[seat]));
  // Players who do not always meet the same roll get a felt each.
  const apart = rounds.some(({ turns }) => new Set(turns.filter(Boolean).map((turn) => turn.scene)).size > 1);
  const groups = (apart ? everyone.map((seat) => [seat]) : [everyone]).map((seats) => ({
    seats,
    seen: rounds.map(({ turns }) => scenes[seats.map((seat) => turns[seat]).find(Boolean)?.scene]),
    wagers: new Set(seats.flatMap((seat) => turnsOf[seat].flatMap((turn) => (turn?.bets ?? []).map(([wager]) => wager)))),
  }));
  const changing = turnsOf.map((turns) => new Set(turns.flatMap((turn) => (turn?.memory ?? []).map(([name]) => name))));
  const faults = rounds.flatMap(({ turns }, n) => (turns.some((turn) => turn && scenes[turn.scene].faults) ? [n + 1] : []));
  const balances = players.map((player, seat) => {
    const path = turnsOf[seat].flatMap((turn, n) => (turn ? [[n + 1, turn.balance]] : []));
    return [[(path[0]?.[0] ?? 1) - 1, player.start], ...path];
  });
  const balanceAt = (seat, step) => balances[seat].findLast(([at]) => at <= step)?.[1] ?? players[seat].start;
  const away = (seat, step) => (turnsOf[seat].slice(step).some(Boolean) ? "Not at the table." : "Has left the table.");

  // The felt

  function wagerBoxes({ seats, wagers }, felt, scene, step) {
    const bets = seats.flatMap((seat) => (turnsOf[seat][step - 1]?.bets ?? []).map((bet) => [seat, ...bet]));
    const colours = new Map((felt.wheel ?? []).flatMap(([mark, colour]) => [[mark, colour], [colour, colour]]));
    const chip = ([seat, , stake, result]) => made(`span.chip.colour-${seat % 6}.${tone(result)}`, { "data-seat": seat, title: stake }, stake);
    const box = (wager, place) => {
      const chips = made("span.chips", {}, bets.filter((bet) => bet[1] === wager).map(chip));
      const kind = `${onWager ? "button" : "div"}.box${wager === scene.mark ? ".hit" : ""}`;
      const asButton = onWager && { type: "button", "aria-label": `Bet on ${wager}`, "data-key": wager };
      const element = made(kind, { "data-colour": colours.get(wager), ...place, ...asButton }, made("span", {}, wager), chips);
      if (onWager) element.addEventListener("click", () => onWager(wager));
      return element;
    };
    // A wager's box covers all the cells that name it.
    const areas = new Map();
    felt.layout?.forEach((row, y) => row.forEach((wager, x) => areas.set(wager, [...(areas.get(wager) ?? [y + 1, x + 1]).slice(0, 2), y + 2, x + 2])));
    areas.delete("");
    // While they are few, the other wagers keep their boxes between bets, so that nothing jumps.
    const unplaced = (all) => [...new Set(all)].filter((wager) => !areas.has(wager));
    const others = unplaced(unplaced(wagers).length > MOST_BOXES ? bets.map((bet) => bet[1]) : wagers);
    const placed = [...areas].map(([wager, area]) => box(wager, { "--area": area.join(" / ") }));
    // The players' cards below give the same bets as a table.
    return made(
      "div.wagers", { "aria-hidden": onWager ? undefined : true },
      felt.layout && made(felt.layout[0].length > 6 ? "div.layout.fine" : "div.layout", {}, placed),
      others.length > 0 && made("div.boxes", {}, others.map((wager) => box(wager))),
    );
  }

  function feltOf(group, step) {
    const earlier = group.seen.slice(0, Math.max(0, step - 1)).filter((each) => each?.mark);
    const scene = group.seen[step - 1] ?? { words: step ? away(group.seats[0], step) : "Place your bets." };
    const nearest = scene.mark ? scene : (earlier.at(-1) ?? group.seen.find((each) => each?.mark));
    const felt = (nearest ? session.felts[nearest.felt] : session.felts[0]) ?? {};
    const recent = earlier.slice(-RECENT).reverse().map((each) => made("li", image(each.words), token(each)));
    return made(
      felt.layout ? "div.felt.laid-out" : "div.felt", { "--columns": felt.layout?.[0].length },
      apart && made(`p.whose.colour-${group.seats[0] % 6}`, {}, players[group.seats[0]].name),
      made("div.roll", {}, whatCameUp(scene, felt, earlier.at(-1)), made("p.outcome.revealed", {}, scene.words)),
      wagerBoxes(group, felt, scene, step),
      made("div.recent", {}, recent.length > 0 && [made("span", {}, "Before that"), made("ol", { "aria-label": "Latest first" }, recent)]),
      list("notes", scene.notes),
      list("faults", scene.faults?.map((fault) => `Fails the audit: ${fault}`)),
    );
  }

  // The players

  function memoryAt(seat, step) {
    const memory = new Map(players[seat].memory);
    for (const turn of turnsOf[seat].slice(0, step)) {
      for (const [name, value] of turn?.memory ?? []) memory.set(name, value);
    }
    return memory;
  }

  // What never changes in the session is only a setting, so it is listed apart.
  function remembered(seat, step) {
    const [before, after] = [Math.max(0, step - 1), step].map((until) => memoryAt(seat, until));
    const rows = [...changing[seat]].map((name) => {
      const [was, now] = [before, after].map((memory) => memory.get(name) ?? "not set");
      const arrow = made("span", { "aria-hidden": true }, " \u2192 ");
      const value = was === now ? now : [made("span.was", {}, was), made("span.revealed", {}, arrow, unseen(" becomes "), made("b", {}, now))];
      return made(was === now ? "div" : "div.changed", {}, made("dt", {}, name), made("dd", {}, value));
    });
    const fixed = players[seat].memory.filter(([name, value]) => !changing[seat].has(name) && value !== "None");
    return [
      made("p.label", {}, rows.length ? "Memory" : "Its memory never changes in these rounds."),
      rows.length > 0 && made("dl.memory", {}, rows),
      fixed.length > 0 && made("p.fixed", {}, `Throughout: ${fixed.map((pair) => pair.join(" = ")).join(", ")}`),
    ];
  }

  function betsTable(bets) {
    if (!bets) return made("p.idle", {}, "No bet.");
    const headings = ["Wager", "Stake", "Result"].map((text) => made("th", { scope: "col" }, text));
    const row = ([wager, stake, result]) =>
      made("tr", {}, made("td", {}, wager), made("td", {}, stake), made("td", {}, made(`span.revealed.${tone(result)}`, {}, result)));
    return made("table.bets", {}, made("thead", {}, made("tr", {}, headings)), made("tbody", {}, bets.map(row)));
  }

  function seatCard(seat, step) {
    const [player, turn] = [players[seat], turnsOf[seat][step - 1]];
    const balance = purse("balance", balanceAt(seat, step), balanceAt(seat, step - 1));
    const net = turn && [unseen(", this round "), made(`span.net.revealed.${tone(turn.net)}`, {}, turn.net)];
    return made(
      `div.seat.colour-${seat % 6}`, { role: "group", "aria-label": player.name },
      made("div.heading", {}, made("b.name", {}, made("i.chip", {}), player.name), made("p.money", {}, unseen("Balance "), balance, net)),
      turn ? [betsTable(turn.bets), list("notes", turn.notes)] : step > 0 && made("p.idle", {}, away(seat, step)),
      player.memory && remembered(seat, step),
      player.about && made("p.about", {}, player.about),
    );
  }

  // Each stake comes from its player. Then a lost one goes to the Bank, or the Bank pays the player.
  function moveMoney(stage) {
    const centre = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    };
    const [tray, owners] = [centre(stage.querySelector(".tray")), [...stage.querySelectorAll(".seat .chip")].map(centre)];
    const chips = [...stage.querySelectorAll(".box .chip")].map((chip) => [chip, centre(chip)]);
    for (const [chip, [x, y]] of chips) {
      const offset = ([toX, toY]) => `${toX - x}px ${toY - y}px`;
      chip.style.setProperty("--owner", offset(owners[chip.dataset.seat]));
      chip.style.setProperty("--bank", offset(tray));
      if (chip.matches(".won, .lost")) chip.append(made("i.chip.flying", {}));
    }
  }

  const position = (step) => (step ? `Round ${rounds[step - 1].number}` : "Start");
  return {
    count: rounds.length,
    unit: "round",
    faults,
    position,
    moveMoney,
    charts: [lineChart(players.length > 1 ? "Balances" : "Balance", balances, rounds.length, { marks: faults })],
    draw(step) {
      const [[before], [total, change]] = [2, 1].map((back) => rounds[step - back]?.bank ?? ["0"]);
      const felts = made("div.felts", {}, groups.map((group) => feltOf(group, step)));
      const seats = made("div.seats", {}, everyone.map((seat) => seatCard(seat, step)));
      return [made("div.table", {}, bank("The Bank, from these bets", total, before, change), felts), seats];
    },
    inWords(step) {
      const told = (rounds[step - 1]?.turns ?? []).map((turn, seat) => {
        if (!turn) return "";
        const { words, faults } = scenes[turn.scene];
        return ` ${players[seat].name}: ${words}${faults ? ", which fails the audit" : ""}, ${turn.net}, balance ${turn.balance}.`;
      });
      return `${position(step)}.${told.join("")}`;
    },
  };
}
