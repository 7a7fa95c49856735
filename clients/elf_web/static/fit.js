// Nothing that a decision needs may be out of sight. So the stage, and then the dock, give up what
// is spare and get smaller until all fits. table.css says what each step does.

const STEPS = 6;
const parts = ["stage", "dock"].map((id) => document.getElementById(id));
const top = (node) => node?.getBoundingClientRect().top;

/** What sticks out at the top, as in the dock, adds nothing to the height that can be scrolled. */
function overflows(part) {
  const first = [...part.children].find((child) => child.offsetHeight);
  const rises = part.matches(".ask") && top(first) < top(part) - 1;
  return rises || part.scrollHeight > part.clientHeight + 1;
}

export function fit() {
  const play = document.querySelector(".play");
  const mustFit = play.querySelector(".board") || document.documentElement.matches(".screen");
  const all = [...parts, ...play.querySelectorAll(".ask, .tiles")];
  for (let step = 0; step <= STEPS; step++) {
    play.dataset.tight = "123456".slice(0, step);
    if (!(mustFit && all.some(overflows))) return;
  }
}

addEventListener("resize", fit);
