// Keeps the element with `data-live="SECONDS"` as the server would draw it now.

import { pause } from "./api.js";

const live = document.querySelector("[data-live]");

live.addEventListener("click", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function freshPage() {
  const response = await fetch(location.href);
  if (response.status >= 500) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

for (;;) {
  await pause(1000 * live.dataset.live);
  const page = await freshPage().catch(() => null);
  live.classList.toggle("stale", !page);
  if (!page) continue;
  const fresh = page.querySelector("[data-live]");
  if (!fresh) break;
  if (fresh.innerHTML === live.innerHTML) continue;
  const focused = live.contains(document.activeElement) && document.activeElement.value;
  live.replaceChildren(...fresh.childNodes);
  [...live.querySelectorAll("button")].find(({ value }) => value === focused)?.focus({ preventScroll: true });
}
location.reload();
