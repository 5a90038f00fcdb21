// A textarea for Python, with line numbers, indenting, and a mark on a line that went wrong.
import { el } from "./dom.js";

const INDENT = "    ";

export function codeEditor({ onInput, onRun }) {
  const numbers = el("pre", { class: "numbers", "aria-hidden": "true" });
  const stripe = el("div", { class: "stripe", hidden: true });
  const area = el("textarea", {
    "aria-label": "Strategy code", "aria-describedby": "editor-keys",
    wrap: "off", spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off",
  });
  const keys = "Ctrl-Enter runs it. Tab indents; to leave the editor, press Esc and then Tab.";
  const element = el("div", {},
    el("div", { class: "editor" }, stripe, numbers, area),
    el("p", { id: "editor-keys", class: "quiet" }, keys),
  );
  let leaving = false;

  function renumber() {
    numbers.textContent = area.value.split("\n").map((_, n) => n + 1).join("\n");
    mark(null);
    follow();
  }

  function follow() {
    element.style.setProperty("--scrolled", `${area.scrollTop}px`);
  }

  function mark(line) {
    stripe.hidden = !line;
    stripe.dataset.line = line ?? "";
    area.setAttribute("aria-invalid", Boolean(line));
    if (!line) return;
    stripe.style.setProperty("--line-number", line);
    const top = (line - 1) * parseFloat(getComputedStyle(area).lineHeight);
    if (top < area.scrollTop || top > area.scrollTop + area.clientHeight - 40) area.scrollTop = top - 80;
  }

  const lineStart = (at) => area.value.slice(0, at).lastIndexOf("\n") + 1;

  // Only execCommand leaves the edit where Ctrl-Z can undo it.
  function type(text, from = area.selectionStart, to = area.selectionEnd) {
    area.setSelectionRange(from, to);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  function shiftLines(outwards) {
    const from = lineStart(area.selectionStart);
    const last = Math.max(area.selectionStart, area.selectionEnd - 1);
    const to = `${area.value}\n`.indexOf("\n", last);
    const [lines, wasSelected] = [area.value.slice(from, to), area.selectionEnd > area.selectionStart];
    const shifted = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (shifted !== lines) type(shifted, from, to);
    if (wasSelected) area.setSelectionRange(from, from + shifted.length);
  }

  function press(event) {
    const { selectionStart: start, selectionEnd: end } = area;
    const before = area.value.slice(lineStart(start), start);
    const mayLeave = leaving;
    if (event.key !== "Shift") leaving = event.key === "Escape";
    if (event.isComposing || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (event.key !== "Enter") return;
      onRun();
    } else if (event.key === "Tab" && !mayLeave) {
      if (event.shiftKey || end > start) shiftLines(event.shiftKey);
      else type(INDENT.slice(before.length % INDENT.length));
    } else if (event.key === "Enter") {
      type(`\n${before.match(/^\s*/)[0]}${/:\s*$/.test(before) ? INDENT : ""}`);
    } else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      type("", start - INDENT.length);
    } else return;
    event.preventDefault();
  }

  area.addEventListener("keydown", press);
  area.addEventListener("scroll", follow);
  area.addEventListener("input", () => {
    renumber();
    onInput();
  });

  return {
    element,
    mark,
    get text() {
      return area.value;
    },
    set text(text) {
      area.value = text;
      renumber();
    },
    goTo(line) {
      const at = area.value.split("\n", line - 1).reduce((sum, each) => sum + each.length + 1, 0);
      area.focus();
      area.setSelectionRange(at, at);
    },
  };
}
