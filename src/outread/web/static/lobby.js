// The form that sets a match up, from the choices that a game's script lists.

import { openClass, startMatch } from "./api.js";
import { fill, h } from "./dom.js";

export function showLobby(root, game, page) {
  const { headline, blurb, art, choices, request } = page.lobby(game);
  const play = h("button", { class: "primary" }, "Play");
  const groups = choices.map(choiceGroup);
  const form = h("form", { class: "setup" }, groups);
  const values = () => Object.fromEntries(new FormData(form));

  function showWhatApplies() {
    choices.forEach(({ when }, index) => (groups[index].hidden = when ? !when(values()) : false));
  }

  async function start(event) {
    event.preventDefault();
    play.disabled = true;
    play.textContent = "Setting up…";
    await startMatch(request(values()));
    play.disabled = false;
    play.textContent = "Play";
  }

  form.id = "setup";
  play.setAttribute("form", form.id);
  form.addEventListener("change", showWhatApplies);
  form.addEventListener("submit", start);
  showWhatApplies();
  const pitch = [h("h1", {}, headline ?? game.title), h("p", { class: "lede" }, blurb), play];
  fill(root, h("div", { class: "lobby" }, h("div", { class: "pitch" }, art, pitch), form), others(() => request(values())));
}

/** The same choices, with a friend or for a class. */
function others(chosen) {
  const [own, guests] = [0, 1].map(() => h("input", { type: "checkbox" }));

  function invite() {
    const { opponent, ...match } = chosen();
    const adviser = (box) => (box.checked ? opponent : null);
    startMatch({ ...match, opponent: "person", adviser: adviser(own), guest_adviser: adviser(guests) });
  }

  return h(
    "div",
    { class: "others" },
    h(
      "section",
      { class: "panel" },
      h("h2", {}, "With a friend"),
      h("p", { class: "note" }, "You get a link to send. The opponent chosen above can whisper its move to either of you."),
      h("p", { class: "actions" }, h("label", {}, own, " It advises me"), h("label", {}, guests, " It advises my friend")),
      h("button", { onclick: invite }, "Invite a friend"),
    ),
    h(
      "section",
      { class: "panel" },
      h("h2", {}, "With a class"),
      h("p", { class: "note" }, "Everybody joins from their phone and plays the game chosen above, with a live scoreboard for the projector."),
      h("button", { onclick: () => openClass(chosen()) }, "Open a class"),
    ),
  );
}

function choiceGroup({ name, label, options, value = options[0].value }) {
  const style = options.some((option) => option.note) ? "cards" : "pills";
  const radio = (option) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, value: `${option.value}`, checked: option.value === value }),
      h("b", {}, option.label ?? option.value),
      option.note && h("small", {}, option.note),
    );
  return h("fieldset", { class: `choice ${style}` }, h("legend", {}, label), options.map(radio));
}
