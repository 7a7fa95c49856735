// Nothing that a decision needs may be out of sight. So the stage, and then the dock, give up what
// is spare and get smaller until all fits. table.css says what each step does.

const STEPS = 6;
const parts = ["stage", "dock"].map((id) => document.getElementById(id));
const overflows = (part) => part.scrollHeight > part.clientHeight + 1;

export function fit() {
  const play = document.querySelector(".play");
  const mustFit = play.querySelector(".board") || document.documentElement.matches(".screen");
  for (let step = 0; step <= STEPS; step++) {
    play.dataset.tight = "123456".slice(0, step);
    if (!(mustFit && [...parts, ...play.querySelectorAll(".tiles")].some(overflows))) return;
  }
}

addEventListener("resize", fit);
