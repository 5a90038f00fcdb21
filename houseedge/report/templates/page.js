"use strict";
// Steps through the sessions in #visits. Amounts arrive as text, so that none is rounded.
(() => {
  const part = (id) => document.getElementById(id);
  if (!part("visits")) return;
  const visits = JSON.parse(part("visits").textContent);
  const slider = part("step");
  let visit, points;

  function element(name, ...children) {
    const made = document.createElement(name);
    made.append(...children);
    return made;
  }

  function card([rank, suit]) {
    const sign = { s: "\u2660", h: "\u2665", d: "\u2666", c: "\u2663" }[suit];
    // The selector keeps a phone from drawing the suit as an emoji.
    const made = element("span", rank === "T" ? "10" : rank, element("small", `${sign}\ufe0e`));
    made.className = "hd".includes(suit) ? "card red" : "card";
    return made;
  }

  function dealt([title, cards, words, others]) {
    const shown = element("div", ...cards.split(" ").map(card));
    const made = element("li", element("b", title), shown, element("small", words));
    made.className = others ? "others" : "";
    return made;
  }

  function choose() {
    visit = visits[part("visit").selectedIndex];
    // Halved, so that the widest span of balances is still a finite number.
    const heights = [visit.height, ...visit.steps.map((step) => step[4])].map((h) => h / 2);
    const low = Math.min(...heights);
    const span = Math.max(...heights) - low;
    points = heights.map((height, n) => [
      (1000 * n) / Math.max(1, visit.steps.length),
      span ? 96 - 92 * ((height - low) / span) : 50,
    ]);
    part("about").textContent = visit.about;
    part("whole").setAttribute("points", points.join(" "));
    for (const end of ["y1", "y2"]) part("start").setAttribute(end, points[0][1]);
    part("hands").hidden = !visit.steps.some((step) => step[7].length);
    slider.max = visit.steps.length;
    show(0);
  }

  function show(wanted) {
    const at = Math.max(0, Math.min(wanted, visit.steps.length));
    const opening = ["Start", "\u2013", "\u2013", visit.start, 0, [], [], []];
    const [round, outcome, net, balance, , bets, notes, hands] = visit.steps[at - 1] ?? opening;
    slider.value = at;
    for (const [id, text] of Object.entries({ round, outcome, net, balance })) {
      part(id).textContent = text;
    }
    part("net").className = { "+": "won", "-": "lost" }[net[0]] ?? "";
    const row = (cells) => element("tr", ...cells.map((cell) => element("td", cell)));
    part("bets").replaceChildren(...(bets.length ? bets : [["no bet", "", ""]]).map(row));
    part("hands").replaceChildren(...hands.map(dealt));
    part("notes").replaceChildren(...notes.map((note) => element("li", note)));
    part("so-far").setAttribute("points", points.slice(0, at + 1).join(" "));
    for (const end of ["x1", "x2"]) part("cursor").setAttribute(end, points[at][0]);
    for (const id of ["first", "back"]) part(id).ariaDisabled = at === 0;
    for (const id of ["next", "last"]) part(id).ariaDisabled = at === visit.steps.length;
  }

  const moves = { first: -Infinity, back: -1, next: 1, last: Infinity };
  for (const [id, move] of Object.entries(moves)) {
    part(id).addEventListener("click", () => show(slider.valueAsNumber + move));
  }
  part("path").addEventListener("click", (event) => {
    const box = part("path").getBoundingClientRect();
    show(Math.round((visit.steps.length * (event.clientX - box.left)) / box.width));
  });
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  part("visit").addEventListener("change", choose);
  choose();
})();
