// The board: a button for each cell, and strokes over it for the lines that matter.

import { fill, h, svg } from "../../dom.js";
import { aiming } from "../../presses.js";

export const MARKS = "XO";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const DIGITS = 9;

export function board({ rows, columns }, seat, onMove, onAim) {
  const cells = Array.from({ length: rows * columns }, (_, index) =>
    h("button", { "data-cell": index + 1, title: index + 1, tabindex: -1, onclick: () => press(cells[index]) }),
  );
  const [decided, traced] = ["decided", "traced"].map((name) => svg("g", { class: name }));
  const element = h(
    "div",
    { class: "grid", role: "group", "aria-label": "Board", style: `--rows: ${rows}; --columns: ${columns}`, onkeydown, onfocusin },
    cells,
    svg("svg", { class: "strokes", viewBox: `0 0 ${columns} ${rows}`, "aria-hidden": "true" }, decided, traced),
  );
  const finger = aiming(element);
  const placeOf = (index) => [Math.floor(index / columns), index % columns];
  let tabStop = cells[Math.floor(rows / 2) * columns + Math.floor(columns / 2)];
  tabStop.tabIndex = 0;

  function press(cell) {
    const isOpen = cell.dataset.mark === "." && !element.matches(".over");
    (finger.aims(cell, isOpen) ? onAim : onMove)(cell.dataset.cell);
  }

  function onfocusin({ target }) {
    tabStop.tabIndex = -1;
    tabStop = target;
    tabStop.tabIndex = 0;
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (cells.length <= DIGITS && cells[event.key - 1]) onMove(event.key);
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [row, column] = placeOf(cells.indexOf(tabStop)).map((at, axis) => at + ARROWS[event.key][axis]);
    if (column >= 0 && column < columns) cells[row * columns + column]?.focus();
  }

  function setMark(index, mark) {
    const cell = cells[index];
    cell.classList.remove("hinted");
    if (cell.dataset.mark === mark) return;
    const isFree = mark === ".";
    const [row, column] = placeOf(index);
    cell.dataset.mark = mark;
    cell.className = isFree ? "" : mark === MARKS[seat] ? "you" : "it";
    cell.ariaDisabled = String(!isFree);
    cell.ariaLabel = `${index + 1}, row ${row + 1}, column ${column + 1}: ${isFree ? "free" : mark}`;
    fill(cell, isFree ? `${index + 1}` : glyph(mark));
  }

  function stroke(line) {
    const [[y1, x1], [y2, x2]] = [line[0], line.at(-1)].map((name) => placeOf(name - 1).map((at) => at + 0.5));
    return svg("line", { x1, y1, x2, y2 });
  }

  function draw({ view, outcome, insight }) {
    [...view.board.join("")].forEach((mark, index) => setMark(index, mark));
    cells.forEach((cell) => {
      cell.classList.toggle("last", cell.dataset.cell === view.last_move);
      cell.classList.toggle("winning", view.winning_cells.includes(cell.dataset.cell));
    });
    finger.clear();
    element.classList.toggle("over", Boolean(outcome));
    const reasons = insight?.reasons;
    fill(decided, !outcome && reasons?.neuron && stroke(reasons.lines[reasons.neuron.line]));
    fill(traced);
  }

  return {
    element,
    draw,
    place(name) {
      setMark(name - 1, MARKS[seat]);
      fill(decided);
    },
    suggest(name) {
      cells[name - 1].classList.add("hinted");
      cells[name - 1].focus();
    },
    trace: (line) => fill(traced, line && stroke(line)),
  };
}

function glyph(mark) {
  const shape = mark === "X" ? svg("path", { d: "M2.4 2.4l5.2 5.2m0-5.2l-5.2 5.2" }) : svg("circle", { cx: 5, cy: 5, r: 2.9 });
  return svg("svg", { viewBox: "0 0 10 10", "aria-hidden": "true" }, shape);
}
