// Lights the path of the team under the pointer or the focus, with its own chance in each game.

const main = document.querySelector("main");
let lit = null;

function light(team) {
  lit = team;
  let found = false;
  for (const side of main.querySelectorAll(".side")) {
    const chances = new Map(Object.entries(JSON.parse(side.dataset.chances)));
    const onPath = chances.has(team);
    found ||= onPath;
    side.classList.toggle("lit", onPath);
    // Where a likelier team is drawn, the style sheet lays this one over it.
    if (onPath && side.dataset.team !== team) {
      Object.assign(side.dataset, { guest: team, guestChance: chances.get(team) });
    } else {
      delete side.dataset.guest;
    }
  }
  main.querySelector(".draw")?.classList.toggle("lighting", found);
}

function follow({ target }) {
  const team = target.closest("[data-team]")?.dataset.team ?? null;
  if (team !== lit) light(team);
}

main.addEventListener("pointerover", follow);
main.addEventListener("focusin", follow);
main.addEventListener("pointerleave", () => light(null));
main.addEventListener("refreshed", () => light(lit));
