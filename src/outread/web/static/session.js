// One match from first move to rematch: the calls, the polling and the seals. The game only draws.

import { call, pause, startMatch, trouble } from "./api.js";
import { capitalised, fill, h, points } from "./dom.js";
import { sha256 } from "./sha256.js";

const POLL_MS = 300;
const CONFLICT = 409;

export async function showMatch(root, game, page, id) {
  const path = `/matches/${id}`;
  const announcer = document.getElementById("announcer");
  const ending = h("section", { class: "ending panel", hidden: true, tabindex: -1 });
  const promised = new Map(); // By round: the commitment that was on show before the move.
  const verdicts = new Map();
  let match = await call(`${path}?explain=true`);
  let shownAt = 0;
  let busy = false;

  const board = page.mount(root, {
    game,
    match,
    ending,
    recordUrl: `/api${path}/record`,
    play,
    hint: () => call(`${path}/hint`, {}).then(({ move }) => move, report),
    announce: (text) => (announcer.textContent = text),
  });
  if (!root.contains(ending)) root.append(ending);

  async function play(move) {
    if (busy || match.waiting || match.outcome) return false;
    const body = { round: match.round, move, response_ms: Math.round(performance.now() - shownAt) };
    setBusy(true);
    try {
      const answer = await call(`${path}/moves?explain=true`, body);
      const rounds = [...match.rounds, answer.played];
      // If another tab has played on, the rounds between are missing here.
      const whole = answer.round === body.round + 1;
      show(whole ? { ...answer, rounds } : await call(`${path}?explain=true`), true);
      return true;
    } catch (error) {
      if (error.status === CONFLICT) show(await call(`${path}?explain=true`), false);
      report(error);
      return false;
    } finally {
      setBusy(false);
    }
  }

  function setBusy(now) {
    busy = now;
    root.setAttribute("aria-busy", String(now));
    board.busy?.(now);
  }

  function show(next, fresh) {
    match = { ...next, fresh, seals: next.rounds.filter(() => next.simultaneous).map(opens) };
    if (match.commitment && !promised.has(match.round)) promised.set(match.round, match.commitment);
    shownAt = performance.now();
    board.draw(match);
    if (match.outcome) showEnding();
    else if (match.waiting) poll().catch(report);
  }

  function opens({ round, opponent_move: move, salt, commitment }) {
    if (!verdicts.has(round)) {
      const digest = sha256(`outread-v1|${id}|${round}|${move}|${salt}`);
      verdicts.set(round, digest === (promised.get(round) ?? commitment));
    }
    return verdicts.get(round);
  }

  async function poll() {
    do await pause(POLL_MS);
    while ((await call(path)).waiting);
    show(await call(`${path}?explain=true`), true);
  }

  function showEnding() {
    const { winner, scores, reason } = match.outcome;
    const result = winner === null ? "draw" : winner === match.seat ? "won" : "lost";
    const verdict = { won: "You win", lost: "The machine wins", draw: "A draw" }[result];
    const score = `${points(scores[match.seat])} to ${points(scores[1 - match.seat])}`;
    const rematch = () => startMatch({ rematch_of: id });
    fill(
      ending,
      h("h2", {}, verdict),
      board.summary?.(match) ?? h("p", {}, `${capitalised(reason)}: ${score}.`),
      h(
        "div",
        { class: "actions" },
        h("button", { class: "primary", onclick: rematch }, "Rematch"),
        h("a", { class: "button", href: game.name ? `/play/${encodeURIComponent(game.name)}` : "/" }, "New opponent"),
      ),
    );
    ending.dataset.result = result;
    ending.hidden = false;
    announcer.append(` ${verdict}.`);
    if (match.fresh) ending.focus();
  }

  show(match, false);
}

function report(error) {
  trouble(error.message);
  return null;
}
