// The person's habits, and the card of how readable they were.

import { counted, fill, h, points } from "../dom.js";
import { shows } from "../table.js";
import { bars, favourites } from "./mind.js";

const MOST_SHOWN = 3;

// By how many standard deviations the machine's guesses beat luck; 1.645 is a one-sided 5%.
const READINGS = [
  [3, "An open book"],
  [1.645, "Readable"],
  [0.5, "Perhaps a tell or two"],
  [-1.645, "Hard to read"],
  [-Infinity, "One step ahead"],
];

export function habits() {
  const element = h("section", { class: "panel habits" });

  function draw({ insight, outcome }) {
    element.hidden = insight.habits === null || outcome !== null; // The last card has them.
    const watched = counted(insight.rounds_watched, "round");
    fill(
      element,
      h("h2", {}, "Your habits"),
      habitList(insight) ?? h("p", { class: "note" }, `Nothing in ${watched} that chance would not explain.`),
    );
  }

  return { element, draw };
}

/** How often the machine's likeliest move was the person's, beside what luck would give. */
export function readabilityCard({ rounds, insight }) {
  if (!shows("forecast")) return insight.habits?.length ? h("div", { class: "readability" }, habitList(insight)) : null;
  let [hits, luck, variance, guesses] = [0, 0, 0, 0];
  insight.expected.forEach((odds, index) => {
    if (!odds) return;
    const [best, chance] = [favourites(odds), 1 / Object.keys(odds).length];
    if (best.length > 1) return;
    guesses += 1;
    hits += best[0] === rounds[index].move;
    luck += chance;
    variance += chance * (1 - chance);
  });
  if (!guesses) return h("div", { class: "readability" }, h("p", {}, "It never guessed at your move."), habitList(insight));
  // Yates's correction: without it, 4 hits in 6 would pass for 5%, and luck gives them 10% of the time.
  const excess = Math.sign(hits - luck) * Math.max(0, Math.abs(hits - luck) - 0.5);
  const [, reading] = READINGS.find(([least]) => excess / Math.sqrt(variance) >= least);
  return h(
    "div",
    { class: "readability" },
    h("p", { class: "note" }, "How readable you were"),
    h("h3", {}, reading),
    h("p", {}, `It called your move ${points(hits)} of the ${counted(guesses, "time")} that it had a guess.`),
    bars([["its guesses", hits / guesses], ["luck", luck / guesses]]),
    habitList(insight),
  );
}

function habitList({ habits: found }) {
  if (!found?.length) return null;
  return h("ul", { class: "found" }, found.slice(0, MOST_SHOWN).map(({ sentence }) => h("li", {}, sentence)));
}
