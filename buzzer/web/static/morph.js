// Makes an element like another by changing only what differs, so that focus, scrolling and
// half-typed text survive. Children are matched by id, or else in order.

// When most of a page changes at once, marking it all says nothing.
const MOST_FLASHES = 10;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

// `keepFields` leaves forms alone, for when the user is already ahead of `fresh`.
export function morph(old, fresh, { flash, keepFields }) {
  const focused = document.activeElement;
  const changed = [];
  update(old, fresh, { changed, keepFields });
  // Moving a row takes the focus from it.
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (!flash || calm.matches || changed.length > MOST_FLASHES) return;
  const colour = getComputedStyle(old).getPropertyValue("--flash");
  for (const element of changed) {
    element.animate([{ backgroundColor: colour, offset: 0 }], { duration: 1500, easing: "ease-in" });
  }
}

function update(old, fresh, job) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  const field = old.matches("input, select");
  if (field && job.keepFields) return;
  if (old.dataset.watch !== fresh.dataset.watch) job.changed.push(old);
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const { value } = fresh;
  updateChildren(old, fresh, job);
  if (field && !old.matches("input:focus")) old.value = value;
}

function updateChildren(old, fresh, job) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  const named = new Map();
  const unnamed = [];
  for (const node of [...old.childNodes]) {
    if (!node.id) unnamed.push(node);
    else if (ids.has(node.id)) named.set(node.id, node);
    else node.remove();
  }
  const spare = unnamed.values();
  let next = old.firstChild;
  for (const node of wanted) {
    let match = node.id ? named.get(node.id) : spare.next().value;
    if (match && match.nodeName !== node.nodeName) {
      if (match === next) next = next.nextSibling;
      match.remove();
      match = null;
    }
    if (match) update(match, node, job);
    else if (node.dataset?.watch) job.changed.push(node);
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? node, next);
  }
  for (const node of spare) node.remove();
}
