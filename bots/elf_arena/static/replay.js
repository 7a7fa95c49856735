// Steps through a game. Every position was drawn beforehand; the address says which one shows.

const steps = JSON.parse(document.getElementById("steps").textContent);
const { pieces, positions, rounds, record } = steps;
const slider = document.getElementById("move");
const last = positions.length - 1;
let at = 0;

const targets = {
  ArrowLeft: () => at - 1,
  ArrowRight: () => at + 1,
  ArrowUp: () => rounds.findLast((start) => start < at) ?? 0,
  ArrowDown: () => rounds.find((start) => start > at) ?? last,
  Home: () => 0,
  End: () => last,
};

function show(position) {
  at = Math.min(Math.max(position, 0), last);
  document.getElementById("position").innerHTML = positions[at].map((n) => pieces[n]).join("");
  document.getElementById("made").value = at;
  slider.value = at;
}

function goTo(position) {
  show(position);
  location.replace(`#${at}`);
}

function followAddress() {
  const position = Number.parseInt(location.hash.slice(1), 10) || 0;
  if (position !== at) scrollTo(0, 0);
  show(position);
}

for (const button of document.querySelectorAll("[data-key]")) {
  button.addEventListener("click", () => goTo(targets[button.dataset.key]()));
}
slider.addEventListener("input", () => goTo(slider.valueAsNumber));
addEventListener("keydown", (event) => {
  if (event.key in targets && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    goTo(targets[event.key]());
  }
});
addEventListener("hashchange", followAddress);
followAddress();

// From a disk, a browser would open the file beside the page, and not download it.
const file = new Blob([record], { type: "application/json" });
document.getElementById("record").href = URL.createObjectURL(file);
