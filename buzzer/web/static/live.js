// Keeps a page equal to what the server would send for its address now.

import { morph } from "./morph.js";

const REST_MS = 400;
const RETRY_MS = 1000;

const main = document.querySelector("main");
const connection = document.getElementById("connection");
const trouble = document.getElementById("trouble");
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

let outdated = false;
let loading = false;
let navigated = false;
let hurry = () => {};

// One request at a time, and one more if anything changed meanwhile.
async function refresh() {
  outdated = true;
  if (loading) return;
  loading = true;
  while (outdated) {
    outdated = false;
    const done = await load();
    outdated ||= !done;
    if (done && navigated) continue;
    await Promise.race([pause(done ? REST_MS : RETRY_MS), new Promise((go) => (hurry = go))]);
  }
  loading = false;
}

// Gives false if it is worth trying again.
async function load() {
  const asked = navigated;
  navigated = false;
  let response, page;
  try {
    response = await fetch(location.href);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    return false;
  }
  if (response.status === 429 || response.status >= 500) return false;
  main.removeAttribute("aria-busy");
  trouble.hidden = response.ok;
  if (response.ok) {
    document.title = page.title;
    for (const part of page.querySelectorAll("[data-part]")) {
      morph(document.getElementById(part.id), part, { flash: !asked, keepFields: navigated });
    }
    main.dispatchEvent(new Event("refreshed"));
  } else {
    trouble.textContent = page.getElementById("why")?.textContent ?? response.statusText;
  }
  listen();
  return true;
}

let stream = null;

// The stream resumes from what the page shows, so nothing falls between the two.
function listen() {
  if (stream || !main.dataset.feed || document.hidden) return;
  stream = new EventSource(`${main.dataset.feed}?after=${main.dataset.seq}`);
  stream.onopen = () => report("Live");
  stream.onmessage = refresh;
  // The server may come back with another store, so load the page before listening again.
  stream.onerror = () => {
    hangUp();
    report("Reconnecting");
    setTimeout(refresh, RETRY_MS);
  };
}

function hangUp() {
  stream?.close();
  stream = null;
}

function report(state) {
  connection.textContent = state;
  connection.className = state.toLowerCase();
}

function go(address, how) {
  history[how](null, "", address);
  navigated = true;
  main.setAttribute("aria-busy", "true");
  hurry();
  refresh();
}

// A field at its default, or left empty, stays out of the address.
function send(form, changed) {
  if (!form.checkValidity()) return;
  const query = new URLSearchParams();
  for (const field of form.elements) {
    const unset = !field.name || !field.value || (field.type === "checkbox" && !field.checked);
    const usual = field.value === field.dataset.default;
    const dropped = field.dataset.belongsTo === changed?.name && changed;
    if (!unset && !usual && !dropped) query.append(field.name, field.value);
  }
  go(query.size ? `?${query}` : location.pathname, "replaceState");
}

main.addEventListener("input", ({ target }) => {
  const twin = document.getElementById(target.dataset.twin);
  if (twin) twin.value = target.value;
  // Half a team's name is no team: wait until it is one of the suggestions.
  const partial = target.list && ![...target.list.options].some((o) => o.value === target.value);
  if (target.form && !partial) send(target.form, target);
});
main.addEventListener("change", ({ target }) => target.list && send(target.form, target));
main.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target);
});
main.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href, "pushState");
});

let shown = location.pathname + location.search;
main.addEventListener("refreshed", () => (shown = location.pathname + location.search));
addEventListener("popstate", () => shown !== location.pathname + location.search && location.reload());

// Browsers allow six connections to a host, so tabs in the background give theirs up.
document.addEventListener("visibilitychange", () => (document.hidden ? hangUp() : refresh()));
// A new schedule, a new day or stale data gives no feed record.
setInterval(() => main.dataset.feed && !document.hidden && refresh(), 60_000);
listen();
