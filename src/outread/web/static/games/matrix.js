// Rock-paper-scissors, and any other table in which one side's gain is the other's loss.

import { h } from "../dom.js";
import { chart } from "../parts/chart.js";
import { readabilityCard } from "../parts/habits.js";
import { hand } from "../parts/hands.js";
import { mountTable, tableChoices } from "../parts/table-page.js";

export function lobby(game, rules) {
  const isClassic = game.name === "rps";
  const fan = game.view.column_moves.map((move, index) => h("div", { class: index === 1 && "it" }, hand(move)));
  return {
    headline: isClassic ? "Think you’re unpredictable?" : game.title,
    blurb: `Play ${isClassic ? "rock-paper-scissors " : ""}against a machine that learns your habits, tells you what it found, and proves that it did not peek.`,
    art: isClassic && h("div", { class: "fan" }, fan),
    rules: !isClassic && rules,
    ...tableChoices(game),
  };
}

export function mount(root, given) {
  const page = mountTable(root, given, { chart: chart({ fewestRounds: given.match.view.rounds }) });
  return { ...page, summary: readabilityCard };
}
