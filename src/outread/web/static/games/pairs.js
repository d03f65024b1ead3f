// The prisoner's dilemma, and any other table with a payoff for each side. Nobody wins these.

import { fill, h, points, svg } from "../dom.js";
import { habitList } from "../parts/habits.js";
import { mountTable, tableChoices } from "../parts/table-page.js";
import { rivalOr, table } from "../table.js";

const [WIDTH, HEIGHT, MARGIN] = [400, 120, 7];
const FEWEST_ROUNDS = 10;

export function lobby(game, rules) {
  return {
    blurb: "Nobody wins here: each of you keeps what you earn, and both can gain. Can you get a machine to trust you?",
    rules,
    ...tableChoices(game),
  };
}

export function mount(root, given) {
  return { ...mountTable(root, given, { chart: earnings(), verdict }), summary };
}

function verdict({ view, seat }) {
  const [own, theirs] = [seat, 1 - seat].map((side) => points(view.last.payoffs[side]));
  return { kind: "earned", text: `You get ${own}.\n${rivalOr("It")} gets ${theirs}` };
}

const together = ({ scores }) => points(scores[0] + scores[1]);

function summary(match) {
  const sentence = `Together you earned ${together(match)}, and could have earned ${points(match.view.most_together)}.`;
  return h("div", { class: "readability" }, h("p", {}, sentence), habitList(match.insight));
}

/** Both totals round by round, beside half of the most that the two could have earned together. */
function earnings() {
  const element = h("section", { class: "panel chart earnings" });

  function draw(match) {
    const { insight, seat, view } = match;
    const totals = [[0, 0], ...insight.scores];
    const [rounds, half] = [totals.length - 1, view.most_together / 2];
    const [low, high] = [Math.min(half, ...totals.flat()), Math.max(half, ...totals.flat())];
    const x = (round) => MARGIN + (round * (WIDTH - 2 * MARGIN)) / Math.max(FEWEST_ROUNDS, rounds);
    const y = (value) => HEIGHT - MARGIN - ((value - low) * (HEIGHT - 2 * MARGIN)) / (high - low || 1);
    const line = (who, side) =>
      svg("path", { class: `line ${who}`, d: `M${totals.map((pair, round) => `${x(round)} ${y(pair[side])}`).join("L")}` });
    const key = (who, label) => h("span", { class: who }, label);
    fill(
      element,
      h("h2", {}, rounds ? `Together ${together(match)} of a possible ${points(view.most_together)}` : "What you both earn"),
      svg(
        "svg",
        { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Both totals, round by round" },
        svg("line", { x2: WIDTH, y1: y(0), y2: y(0) }),
        svg("path", { class: "line fair", d: `M${x(0)} ${y(0)}L${x(rounds)} ${y(half)}` }),
        line("you", seat),
        line("it", 1 - seat),
      ),
      h("p", { class: "note key" }, key("you", "You"), key("it", table.opponent), key("fair", "Half of the most")),
    );
  }

  return { element, draw };
}
