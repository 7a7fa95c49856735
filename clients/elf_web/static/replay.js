// Steps through a finished game without loading the whole page, and lets it play by itself.

import { fetchInTime } from "./link.js";
import { morph } from "./morph.js";

const $ = (selector) => document.querySelector(selector);
const PAUSE = 900;
const rounds = $("main").dataset.rounds.split(" ").map(Number);
const slider = $("[type=range]");
let wanted = slider.valueAsNumber;
let shown = wanted;
let isLoading = false;
let player = null;

function address(fields) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  return url;
}

async function load(fields) {
  const response = await fetchInTime(address(fields));
  $("#offline").hidden = response?.ok ?? false;
  return response?.status === 200 ? response.text().catch(() => null) : null;
}

async function goTo(move) {
  wanted = Math.max(0, Math.min(move, slider.max));
  slider.value = wanted;
  markChart();
  markLinks();
  if (isLoading) return;
  isLoading = true;
  while (shown !== wanted) {
    const asked = wanted;
    const html = await load({ move: asked, step: "" });
    if (html === null) await new Promise((resume) => setTimeout(resume, PAUSE));
    else {
      morph($("#replay"), html, (control) => control === slider);
      shown = asked;
      $("#autoplay").ariaPressed = player !== null;
    }
  }
  isLoading = false;
  history.replaceState(null, "", address({ move: shown }));
}

function markChart() {
  const cursor = $("#cursor");
  const x = (cursor?.ownerSVGElement.viewBox.baseVal.width * wanted) / slider.max;
  cursor?.setAttribute("transform", `translate(${x})`);
}

/** From the move that is wanted: the one that is shown may be several taps behind. */
function step(id) {
  const earlier = rounds.findLast((start) => start < wanted) ?? 0;
  const later = rounds.find((start) => start > wanted) ?? wanted;
  return { on: wanted + 1, back: wanted - 1, "far-on": later, "far-back": earlier }[id];
}

/** Another player, or another language, is shown at the same move. */
function markLinks() {
  for (const link of document.querySelectorAll(".seats-to-review a")) {
    link.search = `seat=${new URL(link).searchParams.get("seat")}&move=${wanted}`;
  }
  const { pathname, search } = address({ move: wanted });
  $(".language [name=next]").value = pathname + search;
}

function play(isOn) {
  clearInterval(player);
  player = isOn
    ? setInterval(() => (wanted < slider.max ? goTo(wanted + 1) : play(false)), PAUSE)
    : null;
  $("#autoplay").ariaPressed = isOn;
  if (isOn) goTo(wanted < slider.max ? wanted + 1 : 0);
}

async function awaitReview() {
  while ($("[data-unfinished]")) {
    await new Promise((resume) => setTimeout(resume, PAUSE));
    const page = new DOMParser().parseFromString((await load({})) ?? "", "text/html");
    if (page.getElementById("review")) morph($("#review"), page.getElementById("review").innerHTML);
  }
  markChart();
  markLinks();
}

addEventListener("click", (event) => {
  const link = event.target.closest("[data-move]");
  const chart = event.target.closest(".chances svg")?.getBoundingClientRect();
  if (event.target.closest("#autoplay")) play(player === null);
  else if (link || chart) {
    event.preventDefault();
    play(false);
    if (chart) goTo(Math.round((slider.max * (event.clientX - chart.left)) / chart.width));
    else goTo(step(link.id) ?? Number(link.dataset.move));
  } else return;
  if (!chart && $("#replay").getBoundingClientRect().top > innerHeight / 3)
    $("#replay").scrollIntoView();
});

addEventListener("keydown", (event) => {
  const link = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!link || event.altKey || event.metaKey) return;
  event.preventDefault();
  link.click();
});

slider.addEventListener("input", () => {
  play(false);
  goTo(slider.valueAsNumber);
});

play(false);
awaitReview();
