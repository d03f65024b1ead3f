// The machine's sealed move, and whether the earlier seals opened. `session.js` does the checking.

import { counted, fill, h, svg } from "../dom.js";

const SHOWN_DIGITS = 12;
const PADLOCK = "M4 7V5a4 4 0 0 1 8 0v2h1.5v8h-11V7zm2 0h4V5a2 2 0 0 0-4 0z";

export function seal() {
  const summary = h("summary");
  const working = h("div", { class: "note" });

  function draw(match) {
    const broken = match.seals.indexOf(false) + 1;
    const lock = svg("svg", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PADLOCK }));
    const digits = h("code", {}, match.commitment?.slice(0, SHOWN_DIGITS));
    fill(
      summary,
      h("span", {}, lock, match.commitment ? ["Its move is sealed ", digits] : "No move is left sealed"),
      broken > 0 && h("b", { class: "broken", role: "alert" }, `The seal of round ${broken} is broken`),
      !broken && match.seals.length > 0 && h("b", { class: "sound" }, `✓ ${counted(match.seals.length, "seal")} verified`),
    );
    fill(working, explanation(match));
  }

  return { element: h("details", { class: "seal" }, summary, working), draw };
}

function explanation({ id, commitment, rounds }) {
  const code = (text) => h("code", {}, text);
  const last = rounds.at(-1);
  const opened = last && `outread-v1|${id}|${last.round}|${last.opponent_move}|${last.salt}`;
  const save = h("a", { href: `/api/matches/${id}`, download: "match.json" }, "Save the match");
  return [
    h("p", {}, "The machine moves first, and shows only a fingerprint of its move. After yours, this browser checks that the move fits it."),
    commitment && h("p", {}, "This round: ", code(commitment)),
    last && h("p", {}, "Last round: ", code(last.commitment), ", the SHA-256 of ", code(opened)),
    h("p", {}, save, " to check it yourself, with ", code("outread verify match.json"), "."),
  ];
}
