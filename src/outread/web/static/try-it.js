// The forms on the API page. A new id is filled into all the forms for its kind of thing.

const OPPONENTS = "/api/opponents";

async function send(event) {
  event.preventDefault();
  const form = event.target;
  const { id, body, ...query } = Object.fromEntries(new FormData(form));
  const path = form.dataset.path.replace("{id}", encodeURIComponent(id));
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, {
    method: form.dataset.method,
    headers: { "Content-Type": `application/${body instanceof File ? "octet-stream" : "json"}` },
    body,
  });
  const output = form.querySelector("pre");
  output.textContent = `${response.status} ${response.statusText}\n`;
  const type = response.headers.get("Content-Type");
  if (type === "application/json") {
    const answer = await response.json();
    output.append(JSON.stringify(answer, null, 2));
    if (answer.id) fillIn(answer.id, path.startsWith(OPPONENTS));
  } else if (type === "application/octet-stream") {
    const link = { href: response.url, textContent: "Save the file" };
    output.append(Object.assign(document.createElement("a"), link));
  } else {
    output.append(await response.text());
  }
}

function fillIn(id, isOpponent) {
  for (const field of document.getElementsByName("id")) {
    if (field.form.dataset.path.startsWith(OPPONENTS) === isOpponent) field.value = id;
  }
}

for (const form of document.querySelectorAll("form.try")) form.addEventListener("submit", send);
