// SVG charts, drawn again whenever their width changes, so that their text keeps its size.
import { el, svg } from "./dom.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [46, 12, 20, 36];

export function extent(values) {
  return values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [Infinity, -Infinity]);
}

function tickLabel(value) {
  const size = Math.abs(value);
  const notation = size >= 1e15 ? "scientific" : size >= 1e4 ? "compact" : "standard";
  return (value || 0).toLocaleString("en", { notation, maximumSignificantDigits: 6 });
}

function roundTicks(low, high, count, least) {
  const rough = Math.max((high - low) / count, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

// With a `unit`, the scale is linear about that far from zero, and logarithmic beyond.
function scale([low, high], from, to, count, { unit, least = 0 } = {}) {
  if (low === high) [low, high] = [low - (Math.abs(low) / 2 || 1), high + (Math.abs(high) / 2 || 1)];
  const bent = unit ? (value) => Math.asinh(value / unit) : (value) => value;
  const at = (value) => from + ((bent(value) - bent(low)) / (bent(high) - bent(low))) * (to - from);
  if (!unit) return { at, ticks: roundTicks(low, high, count, least) };
  const ticks = [0];
  for (const sign of [1, -1]) {
    for (let tick = sign, last = 0; low <= tick && tick <= high; tick *= 10) {
      if (Math.abs(at(tick) - at(last)) > 24) ticks.push((last = tick));
    }
  }
  return { at, ticks };
}

// `draw(x, y)` gives the marks. `xAxis` and `yAxis` are { range, label, unit, least }.
function chart({ label, height, xAxis, yAxis, role = "img" }, draw) {
  const holder = el("div", { class: "chart" });
  holder.style.height = `${height}px`;
  let drawn = 0;
  const observer = new ResizeObserver(([{ contentRect: { width } }]) => {
    if (!holder.isConnected) observer.disconnect();
    if (!width || width === drawn) return;
    drawn = width;
    const [right, bottom] = [width - RIGHT, height - BOTTOM];
    const x = scale(xAxis.range, LEFT, right, width / 75, xAxis);
    const y = scale(yAxis.range, bottom, TOP, height / 40, yAxis);
    const axes = svg("g", { class: "axes", "aria-hidden": "true" },
      y.ticks.map((tick) => [
        svg("line", { x1: LEFT, x2: right, y1: y.at(tick), y2: y.at(tick) }),
        svg("text", { x: LEFT - 6, y: y.at(tick) + 4, "text-anchor": "end" }, tickLabel(tick)),
      ]),
      x.ticks.map((tick) => svg("text", { x: x.at(tick), y: bottom + 16 }, tickLabel(tick))),
      svg("text", { x: (LEFT + right) / 2, y: height - 3 }, xAxis.label),
      svg("text", { x: 0, y: 10, "text-anchor": "start" }, yAxis.label),
    );
    const area = { x: x.at, y: y.at, left: LEFT, right, top: TOP, bottom };
    holder.replaceChildren(svg("svg", { width, height, role, "aria-label": label }, axes, draw(area)));
  });
  observer.observe(holder);
  return holder;
}

// Each line is { points: [[x, y], ...], series, label }. `mark` is a level to rule across.
// With `onPick(index)`, a line can be chosen by a click near it, or by the arrow keys and Enter.
export function lineChart({ lines, xLabel, yLabel, mark, label, xRange, yRange, unit, onPick }) {
  const all = (axis) => lines.flatMap((line) => line.points.map((point) => point[axis]));
  const xAxis = { label: xLabel, range: xRange ?? extent(all(0)) };
  xAxis.least = all(0).every(Number.isInteger) ? 1 : 0;
  const yAxis = { label: yLabel, range: yRange ?? extent(all(1).concat(mark ?? [])), unit };
  return chart({ label, height: 220, xAxis, yAxis, role: onPick ? "group" : "img" }, (area) => {
    const placed = lines.map((line) => line.points.map(([x, y]) => [area.x(x), area.y(y)]));
    const marks = lines.map((line, n) => {
      const [cx, cy] = placed[n].at(-1);
      const points = placed[n].map((point) => point.map((v) => v.toFixed(1))).join(" ");
      return svg("g", { class: `line series-${line.series ?? 0}${lines.length > 3 ? " faint" : ""}` },
        svg("polyline", { points }),
        svg("circle", { cx, cy, r: 2.2 }),
      );
    });
    const level = mark != null && rule(area.left, area.y(mark), area.right, area.y(mark));
    return [level, marks, onPick && picker(area, lines, placed, marks, onPick)];
  });
}

const rule = (x1, y1, x2, y2) => svg("line", { class: "mark", x1, y1, x2, y2 });

function picker(area, lines, placed, marks, onPick) {
  const caption = svg("text", { class: "caption", x: area.right, y: 10, "aria-hidden": "true" });
  const light = (chosen) => {
    marks.forEach((each, n) => each.classList.toggle("lit", n === chosen));
    caption.textContent = lines[chosen]?.label ?? "";
  };
  const nearest = ({ offsetX, offsetY }) => {
    const gaps = placed.map((points) => extent(points.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY)))[0]);
    return gaps.indexOf(extent(gaps)[0]);
  };
  marks.forEach((each, n) => {
    each.setAttribute("role", "button");
    each.setAttribute("aria-label", `Watch ${lines[n].label}`);
    each.setAttribute("tabindex", n ? -1 : 0);
    each.addEventListener("focus", () => light(n));
    each.addEventListener("blur", () => light());
    each.addEventListener("click", () => onPick(n));
    each.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step) marks.at((n + step) % marks.length).focus();
      else if (event.key === "Enter" || event.key === " ") onPick(n);
      else return;
      event.preventDefault();
    });
  });
  const glass = svg("rect", {
    class: "glass",
    x: area.left, y: area.top, width: area.right - area.left, height: area.bottom - area.top,
    onpointermove: (event) => light(nearest(event)),
    onpointerleave: () => light(),
    onclick: (event) => onPick(nearest(event)),
  });
  return [caption, glass];
}

// The bars are a Histogram, from display/plots.py. `mark` is a value to rule upwards.
export function barChart({ bars, series, xLabel, yLabel, mark, label, xRange }) {
  const xAxis = { label: xLabel, range: xRange };
  const yAxis = { label: yLabel, range: [0, 1.05 * extent(bars.heights)[1]] };
  return chart({ label, height: 170, xAxis, yAxis }, (area) => {
    const width = Math.max(1.5, area.x(bars.low + bars.width) - area.x(bars.low));
    const rectangles = bars.middles.map((middle, n) => {
      const height = Math.max(0.5, area.bottom - area.y(bars.heights[n]));
      return svg("rect", { x: area.x(middle) - width / 2, y: area.bottom - height, width, height });
    });
    const start = rule(area.x(mark), area.top, area.x(mark), area.bottom);
    return [svg("g", { class: `bars series-${series}` }, rectangles), start];
  });
}
