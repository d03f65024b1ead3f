// The lobby: a size, a level, a colour and a handicap.

import { h } from "../../dom.js";
import { picture } from "./picture.js";
import { COLOURS } from "./position.js";

const SIZES = [9, 13, 19];
const HANDICAPS = [0, 2, 3, 4, 5, 6, 7, 8, 9];
const HANDICAP_KOMI = 0.5;

const ART = [".......", "..XO...", ".XXO.O.", ".XOXO..", "..OX...", ".O.X.X.", "......."];

export function lobby({ name, view, opponents }) {
  const art = picture(ART.length);
  art.draw({ rows: ART, last: "E4" });
  return {
    headline: "A game of Go?",
    blurb: "Surround more of the board than the machine does. When you both pass, it takes the dead stones off and counts.",
    art: h("div", { class: "go-board go-art" }, art.element),
    choices: [
      { name: "size", label: "Board", options: SIZES.map((value) => ({ value, label: `${value}×${value}` })) },
      opponents,
      { name: "seat", label: "Your colour", options: COLOURS.map((label, value) => ({ value, label })) },
      { name: "handicap", label: "Handicap stones for Black", options: HANDICAPS.map((value) => ({ value, label: value || "None" })) },
    ],
    request: ({ size, opponent, seat, handicap }) => ({
      game: `${name}:size=${size},handicap=${handicap},komi=${Number(handicap) ? HANDICAP_KOMI : view.komi}`,
      opponent,
      seat: Number(seat),
    }),
  };
}
