// The table's page and the shared screen. Parts of the page come down the link, and taps go up.
// The page keeps no selection: it says which control was touched, and shows what comes back.

import { fit } from "./fit.js";
import { guard, nameOf } from "./guard.js";
import { Link } from "./link.js";
import { morph } from "./morph.js";
import * as outbox from "./outbox.js";
import { ring } from "./sound.js";
import { takeOff } from "./stones.js";
import { addLines, giveBack, showReceiver, takeLine, toggleTalk } from "./talk.js";

const $ = (selector) => document.querySelector(selector);
const isScreen = document.documentElement.matches(".screen");
const dialog = $("dialog");
const drawn = {}; // The latest HTML of each part.
const changedRules = new WeakSet(); // Controls of the house rules.
let game = ""; // The id of the one that is shown.
let sheet = ""; // What the guest has opened above the table.
let clockReadAt = 0;
let isGoingBack = false;
let isAwake = false;
let offlineTimer = null;
let toastTimer = null;

$("#offline").textContent = $("#offline").dataset.text;
const link = new Link({
  address: () =>
    `/link?${new URLSearchParams({ table: $("main").dataset.table, sheet })}${isScreen ? "&screen" : ""}`,
  message(message) {
    if (message.go) {
      outbox.forget();
      location.replace(message.go);
    } else if ("go" in message) location.reload();
    else if (message.problem) $("#offline").textContent = message.problem;
    else show(message);
  },
  lost(isBlocked) {
    outbox.connect(null);
    if (isBlocked) $("#offline").textContent = $("#cannot-socket").textContent;
    offlineTimer ??= setTimeout(() => $("#offline").removeAttribute("hidden"), 1000);
  },
});

// What comes down

function show({ parts = {}, stones = [], answers = [], alerts = [], ...more }) {
  clearTimeout(offlineTimer);
  offlineTimer = null;
  Object.assign($("#offline"), { hidden: true, textContent: $("#offline").dataset.text });
  const before = { main: $("[data-default]"), sheet: $("#sheet .body"), scene: $("#stage > *") };
  const isOwn = outbox.has((item) => item.selects);
  const landings = stones.map(takeOff);
  const items = answers.map(({ id, problem }) => [outbox.answered(id), problem]);
  Object.assign(drawn, parts);
  // An answer may leave a part as it was, while its controls still show the tap.
  const ids = [...Object.keys(parts), ...items.flatMap(([item]) => item?.selects ?? [])];
  for (const id of new Set(ids)) {
    const isSelecting = outbox.has((item) => item.selects === id);
    morph(document.getElementById(id), drawn[id], (node) => isSelecting || changedRules.has(node));
  }
  game = more.game ?? game;
  document.title = more.title ?? document.title;
  if (parts.bar) clockReadAt = Date.now();
  if (before.scene !== $("#stage > *")) $("#stage").scrollTop = 0;
  if (Object.keys(parts).length) fit();
  for (const land of landings) land();
  if (isScreen) return;

  if (parts.receivers) showReceiver();
  guard({ isOwn });
  moveFocus(before);
  if (more.log) {
    const texts = addLines(more.log, more.heard, more.anew);
    if (before.scene !== $("#stage > *")) texts.push($(".outcome")?.textContent);
    if (!more.anew) $("#spoken").textContent = texts.slice(-5).join(" ");
  }
  if (more.ring) ring(more.ring);
  for (const text of alerts) if (dialog.open || !$("#bar").textContent.includes(text)) toast(text);
  for (const [item, problem] of items) if (item) takeAnswer(item, problem);
  if (more.hello) outbox.connect((text) => link.send(text));
}

function moveFocus(before) {
  if (sheet && $("#sheet .body") && !(dialog.open && before.sheet?.isConnected)) {
    if (!dialog.open) dialog.showModal();
    $("#sheet-title").focus();
  }
  const main = $("[data-default]");
  const isBusy = dialog.open || document.activeElement.closest(".talk, .proposal");
  if (main && main !== before.main && !isBusy) main.focus({ preventScroll: true });
}

function takeAnswer(item, problem) {
  if (problem) toast(problem);
  else if (item.closes && item.closes === sheet) openSheet("");
  if (problem && item.typed) giveBack(item);
}

/** The clock does not stand still with the link. */
function tick() {
  const clock = $("[data-seconds]");
  const left = clock?.dataset.seconds - Math.floor((Date.now() - clockReadAt) / 1000);
  if (clock) clock.textContent = clock.textContent.replace(/\d+/, Math.max(left, 0));
}

function toast(text) {
  (dialog.open ? dialog : $("main")).append($("#toast"));
  $("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), 5000);
}

// What goes up

function send(fields, item = {}) {
  outbox.send({ ...item, fields: { game, prompt: $(".ask")?.dataset.prompt ?? "", ...fields } });
  guard();
}

function press(button) {
  const fields = { do: button.dataset.do, value: button.value };
  if ("selects" in button.dataset) return send(fields, { selects: "dock" });
  if (fields.do === "say") {
    const line = takeLine();
    return line && send({ ...fields, ...line.fields }, { ...line, label: line.typed.slice(0, 60) });
  }
  for (const control of button.form?.elements ?? []) {
    if (changedRules.has(control)) fields[control.name] = control.value;
  }
  const label = button.textContent.trim() || button.getAttribute("aria-label");
  send(fields, { label, from: nameOf(button), closes: "closes" in button.dataset && sheet });
}

function select({ name, value }) {
  send({ do: "select", name, value: value.slice(0, 9) }, { selects: "dock" });
}

function skip() {
  link.send("do=skip");
}

function openSheet(name) {
  sheet = name;
  if (!name) dialog.close();
  markLayer();
  send({ do: "sheet", value: name }, { selects: "sheet" });
}

function talk() {
  toggleTalk();
  markLayer();
}

/** What lies above the table has an entry in the history, so that Back closes it. */
function markLayer() {
  const isOpen = Boolean(sheet || $(".talking"));
  if (isGoingBack || isOpen === Boolean(history.state)) return;
  isGoingBack = !isOpen;
  if (isOpen) history.pushState("layer", "");
  else history.back();
}

function goBack() {
  if (!isGoingBack && sheet) openSheet("");
  else if (!isGoingBack && $(".talking")) toggleTalk();
  isGoingBack = false;
  markLayer();
}

function tapTable(target) {
  const seat = target.closest("[data-seat]")?.dataset.seat;
  const choice = seat && $(`.tile [name=choice][value="${seat}"]`);
  if ($("[data-behind]")) skip();
  else if (choice) choice.click();
  else if (seat && seat !== "middle") openSheet("history");
}

function listen() {
  history.replaceState(null, "");
  addEventListener("popstate", goBack);

  addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    const data = button?.dataset ?? {};
    if (target === dialog) openSheet("");
    else if ("sheet" in data) openSheet(data.sheet);
    else if ("talk" in data) talk();
    else if (data.step) {
      button.parentNode.querySelector("input").stepUp(Number(data.step));
      select(button.parentNode.querySelector("input"));
    } else if (data.do) press(button);
    else if (target.closest("#stage")) tapTable(target);
    else if (target.type === "radio") select(target); // One that is checked already has no input.
  });

  addEventListener("input", ({ target }) => {
    if ("sheetChoice" in target.dataset) openSheet(target.value);
    else if (target.closest("#settings")) changedRules.add(target);
    else if (target.closest(".ask") && target.type !== "radio") select(target);
  });

  addEventListener("focusin", ({ target }) => target.type === "number" && target.select());

  // A form's button does its work, also when Enter is pressed in one of its fields.
  addEventListener("submit", (event) => event.target.method === "post" || event.preventDefault());

  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && $(".talking") && !dialog.open) talk();
    if (event.repeat || !event.target.matches("body, #stage")) return;
    if (event.key === "Enter") $("[data-default]")?.click();
    if ((event.key === "Enter" || event.key === " ") && $("[data-behind]")) skip();
  });

  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    if (sheet) openSheet("");
    $("main").append($("#toast"));
    guard({ all: true });
  });
}

// Only a secure context has a wake lock, and the browser drops it while the page is hidden.
// Safari gives it only after a tap.
function stayAwake() {
  if (document.hidden || isAwake) return;
  const note = $("#sleepy") ?? {};
  navigator.wakeLock?.request().then(
    (lock) => {
      isAwake = note.hidden = true;
      lock.onrelease = () => {
        isAwake = false;
      };
    },
    () => Object.assign(note, { hidden: false }),
  );
}

if (!isScreen) listen();
setInterval(tick, 500);
document.addEventListener("visibilitychange", stayAwake);
addEventListener("click", stayAwake);
stayAwake();
