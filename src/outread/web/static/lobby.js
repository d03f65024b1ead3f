// The form that sets a match up, from the choices that a game's script lists.

import { startMatch } from "./api.js";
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
  fill(root, h("div", { class: "lobby" }, h("div", { class: "pitch" }, art, pitch), form));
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
