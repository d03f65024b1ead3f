// Go: the board, and the controls beside it.

import { fill, h, points } from "../dom.js";
import { rivalOr } from "../table.js";
import { board } from "./go/board.js";
import { COLOURS, afterMove, pointOf } from "./go/position.js";
import { count, estimate, sides } from "./go/sides.js";

export { lobby } from "./go/levels.js";

const OWNERS = { X: 1, O: -1, ".": 0 };
const THINKING = `${rivalOr("The machine")} is thinking…`;

export function mount(root, { game, match, ending, past, play, hint, announce, recordUrl }) {
  const { seat } = match;
  const { size } = match.view;
  let pending = null; // The person's move, until the server answers.
  let hinted = null;

  const goban = board({ size, seat, onPlay: move, onAim: (name) => say(`Tap ${name} again to play there.`) });
  const players = sides(seat);
  const mind = estimate(seat, paint);
  const status = h("p", { class: "go-status" });
  const passButton = h("button", { onclick: () => move("pass") }, "Pass");
  const hintButton = h("button", { class: "hinting", onclick: askForHint }, "Hint");
  const resignButton = h("button", { onclick: resign, onblur: () => askToResign(false) }, "Resign");
  const buttons = [passButton, hintButton, resignButton];
  const controls = h("section", { class: "panel" }, status, h("div", { class: "actions" }, buttons));
  const download = h("a", { href: recordUrl, download: "" }, "Download the game (SGF)");
  fill(
    root,
    h("h1", { class: "unseen" }, game.title),
    h(
      "div",
      { class: "go-table" },
      players.element,
      goban.element,
      h(
        "div",
        { class: "go-aside" },
        controls,
        ending,
        mind.element,
        past,
        h("p", { class: "note" }, `Komi ${points(match.view.komi)} · `, download, h("span", { class: "go-keys" }, "On the board, the arrow keys move and Enter plays.")),
      ),
    ),
  );

  const isMine = () => !pending && !match.waiting && !match.outcome;

  async function move(name) {
    if (!isMine()) return;
    // The server is asked about an illegal move too, because it can say why it is one.
    if (name === "resign" || match.legal_moves.includes(name)) {
      [pending, hinted] = [name, null];
      status.textContent = THINKING;
      paint();
    }
    if (!(await play(name))) draw(match);
  }

  async function askForHint() {
    if (!isMine() || hintButton.ariaBusy) return;
    const { round } = match;
    hintButton.ariaBusy = "true";
    status.textContent = "Looking for a good move…";
    const suggestion = await hint();
    hintButton.ariaBusy = null;
    if (match.round !== round || !isMine()) return;
    hinted = suggestion;
    const advice = { pass: "There is nothing left to gain: pass.", resign: "It finds no way left to win." };
    say(suggestion ? (advice[suggestion] ?? `Try ${suggestion}.`) : situation(match));
    paint();
  }

  function resign() {
    if (!isMine()) return;
    const confirmed = resignButton.classList.contains("sure");
    askToResign(!confirmed);
    if (confirmed) move("resign");
  }

  function askToResign(asking) {
    resignButton.classList.toggle("sure", asking);
    resignButton.textContent = asking ? "Resign?" : "Resign";
    if (asking) announce("Press again to resign.");
  }

  function say(text) {
    status.textContent = text;
    announce(text);
  }

  function paint() {
    const { view, insight, outcome } = match;
    const point = pointOf(pending, size);
    const counted = view.territory && [...view.territory.join("")].map((mark) => OWNERS[mark]);
    const scene = {
      rows: point ? afterMove(view.board, point, seat) : view.board,
      last: pending ?? view.last_move,
      ko: isMine() ? view.ko : null,
      hint: hinted,
      dead: view.dead,
      owners: counted ?? (mind.shown() ? insight?.reasons?.ownership : null),
    };
    goban.draw(scene, isMine() ? match.legal_moves : []);
    players.draw(view, outcome ? null : isMine() ? seat : 1 - seat);
    mind.draw(insight?.reasons);
    // Not `disabled`, which would throw the keyboard's focus away at every move.
    for (const button of buttons) button.ariaDisabled = String(!isMine());
    controls.hidden = Boolean(outcome);
    mind.element.hidden = Boolean(counted);
  }

  function draw(now) {
    const lost = now.view.captures[1 - seat] - match.view.captures[1 - seat];
    [match, pending, hinted] = [now, null, null];
    say(situation(match, lost));
    paint();
  }

  return { draw, summary: count };
}

function situation({ view, seat, waiting, outcome }, lost = 0) {
  const rival = COLOURS[1 - seat];
  if (outcome) return "The game is over.";
  if (waiting) return view.to_move === null ? "Counting…" : THINKING;
  if (!view.last_move) return `You are ${COLOURS[seat]}. Your move.`;
  if (view.last_move === "pass") return `${rival} passed. Pass too, and the game is counted.`;
  return `${rival} played ${view.last_move}${lost ? ` and captured ${lost}` : ""}. Your move.`;
}
