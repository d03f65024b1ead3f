// Tic-tac-toe on any board, beside the neurons that chose the machine's move.

import { capitalised, fill, h } from "../dom.js";
import { rivalOr } from "../table.js";
import { board, MARKS } from "./tictactoe/board.js";
import { classicNeurons, neurons } from "./tictactoe/neurons.js";

const PAPERS_PLAYER = "hamming-basic";
const WINS_AGAINST_THE_PAPER = ["1, 2, 5 and 9", "3, 7, 9 and 6"]; // By the person's seat.

const SAMPLE_NETS = [7, 5, 3, 5, 7, 3, 7, 5]; // For marks on 1, 2 and 5.

const BOARDS = [
  { side: 3, line: 3 },
  { side: 4, line: 4 },
  { side: 6, line: 4 },
  { side: 9, line: 5 },
  { side: 15, line: 5 },
];
const LONGEST_SIDE = { backprop: 3, minimax: 4 };

export function lobby({ name, opponents }) {
  const limitOf = (opponent) => LONGEST_SIDE[opponent] ?? Infinity;
  const limits = new Set([...opponents.options, ...opponents.more].map(({ value }) => limitOf(value)));
  const boardChoice = (limit) => ({
    name: `board-${limit}`,
    label: "Board",
    options: BOARDS.filter(({ side }) => side <= limit).map(({ side, line }) => ({
      value: `rows=${side},columns=${side},line=${line}`,
      label: side === line ? `${side}×${side}` : `${side}×${side}, ${line} in a row`,
    })),
    when: ({ opponent }) => limitOf(opponent) === limit,
  });
  return {
    headline: "Eight neurons, no training",
    blurb: "A paper says that one neuron for each line is enough never to lose at tic-tac-toe. Prove it wrong, then watch the repaired network think.",
    art: h("div", { class: "lobby-neurons", "aria-hidden": "true" }, classicNeurons(SAMPLE_NETS)),
    choices: [
      opponents,
      ...[...limits].map(boardChoice),
      { name: "seat", label: "Your side", options: [{ value: 0, label: "X, first" }, { value: 1, label: "O, second" }] },
    ],
    request: (chosen) => ({
      game: `${name}:${chosen[`board-${limitOf(chosen.opponent)}`]}`,
      opponent: chosen.opponent,
      seat: Number(chosen.seat),
    }),
  };
}

export function mount(root, { game, match, ending, past, play, hint, announce }) {
  const { view, seat } = match;
  const opponent = match.opponent.split(":")[0];
  const isChallenge = opponent === PAPERS_PLAYER && view.rows === 3 && view.columns === 3 && view.line === 3;
  const grid = board(view, seat, move, aim);
  const mind = neurons(view, opponent, grid.trace);
  const status = h("p", { class: "turn" });
  const hintButton = h("button", { class: "hinting", onclick: showHint }, "Hint");
  const thinking = () => fill(status, h("b", { class: "it" }, rivalOr("The machine")), " is thinking…");
  let latest = match;
  let isBusy = false;

  async function move(cell) {
    if (isBusy || !latest.legal_moves.includes(cell) || latest.waiting) return;
    grid.place(cell);
    thinking();
    if (!(await play(cell))) draw({ ...latest, fresh: false });
  }

  function aim(cell) {
    fill(status, "Tap ", h("b", { class: "you" }, cell), " again to play there.");
    announce(status.textContent);
  }

  async function showHint() {
    const { round } = latest;
    const cell = await hint();
    if (!cell || isBusy || latest.round !== round) return;
    grid.suggest(cell);
    announce(`Try ${cell}.`);
  }

  function draw(now) {
    latest = now;
    const reasons = now.insight?.reasons;
    grid.draw(now);
    mind.draw(reasons);
    hintButton.hidden = Boolean(now.outcome);
    if (now.outcome) fill(status, `${capitalised(now.outcome.reason)}.`);
    else if (now.waiting) thinking();
    else fill(status, h("b", { class: "you" }, "Your move"), `, as ${MARKS[seat]}. Get ${view.line} in a row.`);
    const reply = now.rounds.at(-1)?.opponent_move;
    if (now.fresh) announce(reply ? `${rivalOr("The machine")} takes ${reply}. ${reasons?.summary ?? ""}` : "");
  }

  function summary({ outcome }) {
    const refuted = isChallenge && outcome.winner === seat;
    return h("p", {}, refuted ? "The paper says that this cannot happen. Now try the repaired network." : `${capitalised(outcome.reason)}.`);
  }

  fill(
    root,
    h("h1", { class: "unseen" }, game.title),
    h(
      "div",
      { class: "columns" },
      h("div", {}, h("section", { class: "panel" }, h("div", { class: "turn-bar" }, status, hintButton), grid.element), ending, past),
      h("div", { class: "forecast" }, mind.element, isChallenge && challenge(seat)),
    ),
  );
  return { draw, summary, busy: (now) => (isBusy = now) };
}

function challenge(seat) {
  return h(
    "section",
    { class: "panel challenge" },
    h("h2", {}, "Beat the paper’s player"),
    h("p", {}, "It blocks a line when you lack one mark, but never sees two threats coming."),
    h("details", {}, h("summary", {}, "Show me how"), h("p", {}, `From the start, take ${WINS_AGAINST_THE_PAPER[seat]}.`)),
  );
}
