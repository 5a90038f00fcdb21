// Builds elements. Text goes in only as text nodes, so nobody's words can become markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

// el("button", { class: "primary", onclick: run }, "Run")
export const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A message from Python starts in lower case, and has no full stop.
export const sentence = (text) => text.replace(/^[a-z]+(?= )/, capital).replace(/[^.?!]$/, "$&.");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// `tone` is "failed", "doubt" or "passed".
export const notice = (tone, ...children) =>
  el("p", { class: `notice ${tone}`, role: tone === "failed" && "alert" }, children);

// What parts.py makes of a result's paragraphs and tables.
export function drawParts(parts) {
  return parts.map((part) => {
    if (part.rows) return drawTable(part);
    if (part.heading) return el("h3", {}, part.heading);
    return part.warning ? notice("doubt", part.warning) : el("p", {}, part.text);
  });
}

function drawTable({ headings, rows, left }) {
  const side = (n) => (n < left ? "text" : null);
  const cell = ([first, ...rest], n) =>
    n === 0
      ? el("th", { scope: "row" }, [first, ...rest].join(" "))
      : el("td", { class: side(n) }, first, rest.map((line) => el("small", {}, line)));
  const heading = (text, n) => el(text ? "th" : "td", { scope: text && "col", class: side(n) }, text);
  const head = headings.length > 0 && el("thead", {}, el("tr", {}, headings.map(heading)));
  const body = el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell))));
  return el("div", { class: "scroll", tabindex: 0 }, el("table", {}, head, body));
}
