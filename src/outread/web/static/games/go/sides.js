// What stands beside the board: the two sides, the machine's own estimate, and the count.

import { counted, fill, h, percent, points } from "../../dom.js";
import { table } from "../../table.js";
import { COLOURS, MARKS } from "./position.js";

export function sides(seat) {
  const element = h("div", { class: "go-sides" });
  const side = (view, toMove, each) =>
    h(
      "div",
      { class: `${each === seat ? "you" : "it"} ${each === toMove ? "to-move" : ""}` },
      h("i", { class: `chip seat-${each}` }),
      h("b", {}, each === seat ? "You" : table.opponent, h("span", { class: "unseen" }, `, ${COLOURS[each]}`)),
      h("small", {}, `${view.captures[each]} captured`),
    );
  return { element, draw: (view, toMove) => fill(element, side(view, toMove, 0), side(view, toMove, 1)) };
}

/** Off until it is asked for: it gives the state of the game away. */
export function estimate(seat, onToggle) {
  const toggle = h("input", { type: "checkbox", onchange: onToggle });
  const body = h("div", { class: "go-estimate" });

  function draw(reasons) {
    body.hidden = !toggle.checked;
    if (!reasons) return fill(body, h("p", { class: "note" }, "It will say after its next move."));
    if (reasons.kind !== "go") return fill(body, h("p", { class: "note" }, reasons.summary));
    const own = seat ? 1 - reasons.black_wins : reasons.black_wins;
    const lead = `${COLOURS[reasons.lead > 0 ? 0 : 1]} leads by about ${counted(Math.max(1, Math.round(Math.abs(reasons.lead))), "point")}`;
    return fill(
      body,
      h("p", {}, "It gives you a ", h("b", {}, percent(own)), " chance to win."),
      h("div", { class: "balance" }, h("div", { style: `width: ${percent(reasons.black_wins)}` })),
      h("p", { class: "note" }, `${lead}. The squares on the board show whom it expects to own each point.`),
    );
  }

  const element = h("section", { class: "panel forecast" }, h("label", { class: "go-toggle" }, toggle, "Show what the machine thinks"), body);
  return { element, draw, shown: () => toggle.checked };
}

/** Area scoring, line by line: living stones, the points that they surround, and komi. */
export function count({ view, outcome }) {
  const verdict = h("p", {}, `${outcome.reason[0].toUpperCase()}${outcome.reason.slice(1)}.`);
  if (!view.territory) return verdict;
  const [owners, stones] = [[...view.territory.join("")], view.board.join("")];
  const tally = (standing) =>
    [...MARKS].map((mark) => owners.filter((owner, n) => owner === mark && (stones[n] === mark) === standing).length);
  const line = (label, figures) =>
    h("tr", {}, h("th", { scope: "row" }, label), figures.map((figure) => h("td", {}, points(figure))));
  const grid = h(
    "table",
    { class: "go-count" },
    h("thead", {}, h("tr", {}, h("td"), COLOURS.map((colour) => h("th", { scope: "col" }, colour)))),
    h("tbody", {}, line("Stones", tally(true)), line("Territory", tally(false)), line("Komi", [0, view.komi]), line("Total", outcome.scores)),
  );
  const dead = view.dead.length > 0 && h("p", { class: "note" }, `${counted(view.dead.length, "dead stone")} came off before the count.`);
  return h("div", {}, verdict, grid, dead);
}
