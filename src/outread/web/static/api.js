// The JSON API. Every call here is safe to repeat, so one that cannot get through is tried again.

import { capitalised } from "./dom.js";

const LONGEST_PAUSE_MS = 4000;
const PASSING_STATUSES = [502, 503, 504];

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** Show a problem under the game, or with no text take it away. */
export function trouble(text = "") {
  document.getElementById("trouble").textContent = capitalised(text);
}

export async function call(path, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_PAUSE_MS)) {
    const response = await fetch(`/api${path}`, request).catch(() => null);
    if (response && !PASSING_STATUSES.includes(response.status)) {
      const answer = await response.json().catch(() => null);
      trouble();
      if (!response.ok) throw new Refusal(response.status, answer?.detail ?? response.statusText);
      if (answer) return answer;
    }
    const fault = response?.status === 503 ? "cannot save anything just now" : "is not answering";
    trouble(`The server ${fault}. Nothing is lost; trying again…`);
    await pause(wait);
  }
}

/** Start a match, or a rematch, and go to its page. */
export const startMatch = (request) => visit(call("/matches", request), ({ id }) => `/matches/${id}`);

export const openClass = (request) => visit(call("/classes", request), ({ scoreboard }) => scoreboard);

function visit(answer, pathOf) {
  return answer.then(pathOf).then((path) => location.assign(path), (error) => trouble(error.message));
}
