// The forms on the API page. A new match's id is filled into all the others.

async function send(event) {
  event.preventDefault();
  const form = event.target;
  const { id, body, ...query } = Object.fromEntries(new FormData(form));
  const path = form.dataset.path.replace("{id}", encodeURIComponent(id));
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, {
    method: form.dataset.method,
    headers: { "Content-Type": "application/json" },
    body,
  });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const answer = await (isJson ? response.json() : response.text());
  const text = isJson ? JSON.stringify(answer, null, 2) : answer;
  form.querySelector("pre").textContent = `${response.status} ${response.statusText}\n${text}`;
  if (answer.id) for (const field of document.getElementsByName("id")) field.value = answer.id;
}

for (const form of document.querySelectorAll("form.try")) form.addEventListener("submit", send);
