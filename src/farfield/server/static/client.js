// Requests to the server, and the notices that report on them.

export const byId = (id) => document.getElementById(id);

// Users' text reaches the page only through this, as text, and never as markup.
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
addEventListener("hashchange", ({ newURL }) => newURL.includes("#token=") && takeToken() && location.reload());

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
  const { error, ...more } = await response.json().catch(() => ({}));
  const message = error ?? `the server answered ${response.status}. Try again.`;
  throw Object.assign(new Error(message), more, { status: response.status });
}

export const json = async (...given) => (await request(...given)).json();

export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value));

// An error goes with the next action. Any other notice stays until it is closed or acted on.
export function notify(message, { error = false, actions = {} } = {}) {
  const text = /^[a-z]+ /.test(message) ? message[0].toUpperCase() + message.slice(1) : message;
  for (const old of [...byId("notices").children]) if (old.firstChild.textContent === text) old.remove();
  const notice = element("li", { className: error ? "error" : "" }, element("span", {}, text));
  for (const [name, action] of Object.entries({ ...actions, Close: () => {} })) {
    notice.append(element("button", { onclick: () => (notice.remove(), action()) }, name));
  }
  return byId("notices").appendChild(notice);
}

export const report = (text) => (byId("status").textContent = text);

let queue = Promise.resolve();
let waiting = 0;

// Tell readers of the page that it is at work, until a promise is settled.
export function busy(promise) {
  document.body.ariaBusy = ++waiting > 0;
  return promise
    .catch((error) => notify(error.message, { error: true }))
    .finally(() => (document.body.ariaBusy = --waiting > 0));
}

// Run jobs one after another, so that a key typed ahead acts on the result of the last.
export function inTurn(job, { quiet = false } = {}) {
  if (!quiet) for (const old of document.querySelectorAll("#notices .error")) old.remove();
  queue = busy(queue.then(job));
}

export async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The second click of a double click does nothing, even where another button has moved under it.
let firstClicked;
addEventListener("click", (event) => {
  const control = event.target.closest("button, a, #picker li, td");
  if (event.detail < 2) firstClicked = control;
  else if (firstClicked && !(control === firstClicked && "repeats" in control.dataset)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}, { capture: true });
