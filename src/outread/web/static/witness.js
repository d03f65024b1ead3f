// The seals that this browser saw before each move. Only those prove that the machine did not peek:
// any other could have been made afterwards, to fit.

import { sha256 } from "./sha256.js";
import { keep, recall } from "./storage.js";

const MOST_MATCHES = 30;

/** The text that a round's seal is the hash of. Only noise makes a move differ from the sealed one. */
export function sealedText({ id, view }, played) {
  const move = (view.noise && played.sealed_move) || played.opponent_move;
  return `outread-v1|${id}|${played.round}|${move}|${played.salt}`;
}

export function witness(id) {
  const digests = new Map();
  let seen = {};

  /** Note the seal on show, unless its round already has one, perhaps from another tab. */
  function note({ round, commitment }) {
    const { [id]: stored, ...others } = recall("seals");
    seen = { ...(commitment && { [round]: commitment }), ...stored, ...seen };
    if (commitment) keep("seals", Object.fromEntries([...Object.entries(others), [id, seen]].slice(-MOST_MATCHES)));
  }

  function verdict(match, played) {
    const text = sealedText(match, played);
    if (!digests.has(text)) digests.set(text, sha256(text));
    const promised = seen[played.round];
    if (digests.get(text) !== (promised ?? played.commitment) || played.salt.includes("|")) return "broken";
    return promised ? "verified" : "unseen";
  }

  /** For each round "verified", "broken", or "unseen" if its seal opens but came after the move. */
  function verdicts(match) {
    note(match);
    const open = match.rounds.map((played) => (played.salt ? verdict(match, played) : "broken"));
    const isCut = seen[open.length + (match.outcome ? 1 : 2)] !== undefined;
    return isCut ? [...open, "broken"] : open;
  }

  return { verdicts, seen: () => seen };
}
