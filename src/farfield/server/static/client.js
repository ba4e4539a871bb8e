// Requests to the server, and the line that reports on them.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The token comes in the address's fragment, which no server or log sees.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  localStorage.setItem("farfield token", token);
  history.replaceState(null, "", location.pathname);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

export async function request(path, body, method = body ? "POST" : "GET") {
  const token = localStorage.getItem("farfield token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body && !(body instanceof FormData)) {
    body = JSON.stringify(body);
    headers["Content-Type"] = "application/json";
  }
  const response = await fetch(`review/${path}`, { method, headers, body }).catch(() => {
    throw new Error("the server does not answer. Start it again; all that was saved is kept.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const message = error ?? `the server answered ${response.status}. Try again.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const json = async (...given) => (await request(...given)).json();

export function complain(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
}

let queue = Promise.resolve();
let waiting = 0;

// Run jobs one after another, so that a key typed ahead acts on the result of the last.
export function inTurn(job, { quiet = false } = {}) {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue
    .then(() => (quiet || complain(""), job()))
    .catch((error) => complain(error.message))
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
