// The network's outputs for the machine's last move: a small board for each neuron, lit by its Net.

import { fill, h, svg } from "../../dom.js";
import { table } from "../../table.js";

const CLASSIC = { rows: 3, columns: 3, line: 3 };
const CLASSIC_LINES = ["123", "456", "789", "147", "258", "369", "159", "357"].map((line) => [...line].map(Number));
const SHOWN = CLASSIC_LINES.length;
const MOST_NOTED_COLUMNS = 6;
const SIDES = {
  own: { heading: "Shown its own marks", colour: "it" },
  rival: { heading: "Shown your marks", colour: "you" },
};
const WITHOUT_THE_NETWORK = ["backprop", "minimax"];

export function neurons(view, opponent, onPoint) {
  const element = h("section", { class: "panel network" });

  function side(reasons, name) {
    const nets = reasons[name];
    const decider = reasons.neuron?.side === name ? reasons.neuron.line : null;
    const glow = glowAmong([...reasons.own, ...reasons.rival]);
    const lit = (index) => {
      const line = reasons.lines[index];
      const label = `Line ${line.join(", ")}: ${nets[index]}${index === decider ? ", behind its move" : ""}`;
      const pointing = { onpointerenter: () => onPoint(line), onpointerleave: () => onPoint(null) };
      return neuron(view, line, nets[index], glow(nets[index]), { "aria-label": label, "data-decided": index === decider, ...pointing });
    };
    return [
      h("h3", {}, SIDES[name].heading),
      h("ul", { class: `neurons ${SIDES[name].colour}` }, strongest(nets, decider).map(lit)),
    ];
  }

  function explain(reasons) {
    const count = reasons.lines.length;
    return [
      h("p", { class: "why" }, reasons.summary),
      Object.keys(SIDES).map((name) => side(reasons, name)),
      h(
        "p",
        { class: "note" },
        "A neuron counts the cells in which those marks agree with its line, before the move. ",
        count > SHOWN && `These are the strongest of ${count}. `,
        WITHOUT_THE_NETWORK.includes(opponent) && `${opponent} decides without them.`,
      ),
      notes(view, reasons),
    ];
  }

  function draw(reasons) {
    const waiting = opponent === "random" ? "This opponent has none." : "They light up when the machine moves.";
    const isClassic = Object.keys(CLASSIC).every((key) => view[key] === CLASSIC[key]);
    const dark = [h("p", { class: "note" }, waiting, " ", reasons?.summary), isClassic && h("div", { "aria-hidden": "true" }, classicNeurons([]))];
    fill(element, h("h2", {}, "The neurons", h("small", {}, table.opponent)), reasons?.kind === "neurons" ? explain(reasons) : dark);
  }

  return { element, draw };
}

/** The paper's eight, each with its Net if there is one. */
export function classicNeurons(nets) {
  const glow = glowAmong(nets);
  const lit = (line, index) => neuron(CLASSIC, line, nets[index], nets.length ? glow(nets[index]) : 0);
  return h("ul", { class: "neurons it" }, CLASSIC_LINES.map(lit));
}

function neuron({ rows, columns }, line, net, glow, attributes) {
  const centre = (name) => ({ cx: ((name - 1) % columns) + 0.5, cy: Math.floor((name - 1) / columns) + 0.5 });
  const rules = [
    ...Array.from({ length: rows - 1 }, (_, row) => `M0 ${row + 1}h${columns}`),
    ...Array.from({ length: columns - 1 }, (_, column) => `M${column + 1} 0v${rows}`),
  ];
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${columns} ${rows}`, "aria-hidden": "true" },
    svg("path", { d: rules.join("") }),
    line.map((name) => svg("circle", { ...centre(name), r: columns > MOST_NOTED_COLUMNS ? 0.6 : 0.32 })),
  );
  return h("li", { style: `--glow: ${glow}`, ...attributes }, picture, net !== undefined && h("b", {}, net));
}

/** From 0 for the weakest of these outputs to 1 for the strongest. */
function glowAmong(nets) {
  const [low, high] = [Math.min(...nets), Math.max(...nets)];
  return (net) => (net - low) / (high - low || 1);
}

/** Every neuron in order, or if there are too many, the strongest and the one that decided. */
function strongest(nets, decider) {
  const all = [...nets.keys()];
  if (all.length <= SHOWN) return all;
  const byNet = (a, b) => nets[b] - nets[a];
  all.sort((a, b) => (b === decider) - (a === decider) || byNet(a, b));
  return all.slice(0, SHOWN).sort(byNet);
}

/** What the player made of each cell, laid out as the board is. */
function notes({ rows, columns }, reasons) {
  if (columns > MOST_NOTED_COLUMNS || !Object.keys(reasons.notes).length) return null;
  const cell = (name) => h("td", { class: name === reasons.move && "taken" }, reasons.notes[name]);
  const row = (_, index) => h("tr", {}, Array.from({ length: columns }, (_, column) => cell(`${index * columns + column + 1}`)));
  return [h("h3", {}, "What it made of each cell"), h("table", { class: "weighed" }, Array.from({ length: rows }, row))];
}
