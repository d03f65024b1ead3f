// Rock-paper-scissors, and any other table of payoffs.

import { fill, h, points } from "../dom.js";
import { chart } from "../parts/chart.js";
import { habits, readabilityCard } from "../parts/habits.js";
import { hand, handButtons } from "../parts/hands.js";
import { mind } from "../parts/mind.js";
import { seal } from "../parts/seal.js";
import { stage } from "../parts/stage.js";
import { table } from "../table.js";

const DIFFICULTIES = [
  { value: -1, label: "Lets you win" },
  { value: 0, label: "Even" },
  { value: 0.5, label: "Sharp" },
  { value: 1, label: "Ruthless" },
];

export function lobby({ name, title, view, players }) {
  const ownLength = view.rounds ? `rounds=${view.rounds}` : `first_to=${view.first_to}`;
  const lengths = [...new Set([ownLength, "first_to=20", "rounds=50", "rounds=150"])];
  const opponents = players.map((player) => ({ value: player.name, note: player.summary }));
  const fan = view.column_moves.slice(0, 3).map((move, index) => h("div", { class: index === 1 && "it" }, hand(move)));
  const isReader = ({ opponent }) => opponent === "reader";
  return {
    headline: name === "rps" ? "Think you’re unpredictable?" : title,
    blurb: `Play ${name === "rps" ? "rock-paper-scissors " : ""}against a machine that learns your habits, tells you what it found, and proves that it did not peek.`,
    art: h("div", { class: "fan" }, fan),
    choices: [
      { name: "opponent", label: "Opponent", options: opponents },
      { name: "difficulty", label: "Difficulty", options: DIFFICULTIES, value: 1, when: isReader },
      { name: "length", label: "Length", options: lengths.map((value) => ({ value, label: lengthLabel(value) })) },
    ],
    request: (chosen) => ({
      game: `${name}:${chosen.length}`,
      opponent: isReader(chosen) ? `reader:difficulty=${chosen.difficulty}` : chosen.opponent,
    }),
  };
}

export function mount(root, { game, match, ending, play, announce }) {
  const { view, seat } = match;
  const moves = seat ? view.column_moves : view.moves;
  const hands = handButtons(moves, play);
  const centre = [stage({ moves, caption, goal: view.first_to, announce }), seal(), hands];
  const notes = [mind(), chart({ fewestRounds: view.rounds })];
  const found = habits();
  const rules = game.name !== "rps" && payoffs(view, seat);
  const elements = (parts) => parts.map((part) => part.element);
  fill(
    root,
    h("h1", { class: "unseen" }, game.title),
    h(
      "div",
      { class: "columns" },
      h("div", {}, h("section", { class: "panel" }, elements(centre)), ending, found.element, rules),
      h("div", {}, elements(notes)),
    ),
  );
  return {
    draw: (now) => [...centre, ...notes, found].forEach((part) => part.draw(now)),
    busy: hands.busy,
    summary: readabilityCard,
  };
}

function lengthLabel(option) {
  const [key, count] = option.split("=");
  return key === "rounds" ? `${count} rounds` : `First to ${count}`;
}

function caption({ view, round, outcome, earlier_matches: earlier }) {
  const where = outcome ? "Final score" : `Round ${round}`;
  const length = view.rounds ? `${outcome ? "after" : "of"} ${view.rounds}` : `first to ${view.first_to}`;
  return `${where}\n${length}${earlier && !table.next ? `\nrematch ${earlier}` : ""}`;
}

/** The table from the person's side: their moves are the rows, and what they gain is positive. */
function payoffs(view, seat) {
  const [own, rival] = seat ? [view.column_moves, view.moves] : [view.moves, view.column_moves];
  const gain = (row, column) => (seat ? 0 - view.payoffs[column][row] : view.payoffs[row][column]);
  const cell = (value) =>
    h("td", { class: value !== 0 && (value > 0 ? "you" : "it") }, `${value > 0 ? "+" : ""}${points(value)}`);
  const line = (move, row) =>
    h("tr", {}, h("th", { scope: "row" }, move), rival.map((_, column) => cell(gain(row, column))));
  const grid = h(
    "table",
    {},
    h("thead", {}, h("tr", {}, h("td"), rival.map((move) => h("th", { scope: "col" }, move)))),
    h("tbody", {}, own.map(line)),
  );
  return h(
    "details",
    { class: "panel payoffs", open: true },
    h("summary", {}, "Who scores"),
    h("p", { class: "note" }, `Your moves are the rows. A plus goes to you, and a minus to ${table.rival ? "the other side" : "the machine"}.`),
    h("div", { tabindex: 0, role: "region", "aria-label": "Payoffs" }, grid),
  );
}
