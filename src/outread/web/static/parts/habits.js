// The person's habits, and the card of how readable they were.

import { counted, fill, h, points } from "../dom.js";
import { shows } from "../table.js";
import { bars } from "./mind.js";

const MOST_SHOWN = 3;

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
export function readabilityCard({ insight }) {
  const card = (...parts) => h("div", { class: "readability" }, parts, habitList(insight));
  if (!shows("forecast")) return insight.habits?.length ? card() : null;
  if (!insight.readability) return card(h("p", {}, "It never guessed at your move."));
  const { reading, guesses, hits, luck } = insight.readability;
  return card(
    h("p", { class: "note" }, "How readable you were"),
    h("h3", {}, reading),
    h("p", {}, `It called your move ${points(hits)} of the ${counted(guesses, "time")} that it had a guess.`),
    bars([["its guesses", hits / guesses], ["luck", luck]]),
  );
}

export function habitList({ habits: found }) {
  if (!found?.length) return null;
  return h("ul", { class: "found" }, found.slice(0, MOST_SHOWN).map(({ sentence }) => h("li", {}, sentence)));
}
