// The table's page and the shared screen. Parts of the page come down the link, and forms go up.

import { guard } from "./guard.js";
import { Link } from "./link.js";
import { morph } from "./morph.js";
import { takeOff } from "./stones.js";
import { addLines, toggleTalk } from "./talk.js";

const $ = (selector) => document.querySelector(selector);
const isScreen = document.documentElement.matches(".screen");
const dialog = $("dialog");
let sheet = ""; // What the guest has opened above the table.
let unanswered = null; // The last move, as [its form, its text], until elf-web has taken it.
let offlineTimer = null;
let toastTimer = null;

const link = new Link({
  address: () =>
    `/link?${new URLSearchParams({ table: $("main").dataset.table, sheet })}${isScreen ? "&screen" : ""}`,
  message(message, isFirst) {
    if (message.again) link.open();
    else if (message.go) location.replace(message.go);
    else if ("go" in message) location.reload();
    else show(message, isFirst);
  },
  lost() {
    offlineTimer ??= setTimeout(() => $("#offline").removeAttribute("hidden"), 1000);
  },
});

// What comes down

function show({ parts = {}, title, log, said, stones = [], ring, answers = [], impose }, isFirst) {
  clearTimeout(offlineTimer);
  offlineTimer = null;
  $("#offline").hidden = true;
  const before = {
    main: $("[data-default]"),
    ask: $(".ask"),
    sheet: $("#sheet .body"),
    scene: $("#stage > *"),
  };
  const landings = stones.map(takeOff);
  for (const [id, html] of Object.entries(parts)) {
    morph(document.getElementById(id), html, impose && id === "dock");
  }
  if (before.scene !== $("#stage > *")) $("#stage").scrollTop = 0;
  if (title) document.title = title;
  for (const land of landings) land();
  if (isScreen) return;

  guard();
  if (sheet && $("#sheet .body") && !(dialog.open && before.sheet?.isConnected)) {
    if (!dialog.open) dialog.showModal();
    $("#sheet-title").focus();
  }
  const main = $("[data-default]");
  if (
    main &&
    main !== before.main &&
    !dialog.open &&
    !document.activeElement.closest(".talk, .proposal")
  ) {
    main.focus({ preventScroll: true });
  }
  if (log) {
    const texts = addLines(log, said, isFirst);
    if (before.scene !== $("#stage > *")) texts.push($(".outcome")?.textContent);
    if (!isFirst) $("#spoken").textContent = texts.slice(-5).join(" ");
  }
  const isNewTurn = $(".ask") && $(".ask") !== before.ask;
  if ((ring || isNewTurn) && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(30);
  answers.forEach(takeAnswer);
  if (isFirst) sendAgain();
}

function takeAnswer({ form: id, problem }) {
  const form = id && document.getElementById(id);
  if (unanswered?.[0].id === id) unanswered = null;
  if (problem) toast(problem);
  else if (form?.matches?.("[data-closes]")) openSheet("");
  if (id === "say" && problem) form.elements.text.value ||= form.dataset.sent;
}

function sendAgain() {
  if (unanswered?.[0].isConnected) link.send(unanswered[1]);
  else if ($(".ask")) select($(".ask"));
}

function toast(text) {
  (dialog.open ? dialog : $("main")).append($("#toast"));
  $("#toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $("#toast").replaceChildren(), 5000);
}

// What goes up

function encode(form, more) {
  return String(
    new URLSearchParams([...(form ? new FormData(form) : []), ...Object.entries(more)]),
  );
}

function select(form) {
  link.send(encode(form, { do: "select" }));
}

function skip() {
  link.send("do=skip");
}

function openSheet(name) {
  sheet = name;
  if (!name) dialog.close();
  link.send(encode(null, { do: "sheet", value: name }));
}

function tapTable(target) {
  const seat = target.closest("[data-seat]")?.dataset.seat;
  const choice = seat && $(`.tile [name=choice][value="${seat}"]`);
  if ($("[data-behind]")) skip();
  else if (choice) choice.click();
  else if (seat && seat !== "middle") openSheet("history");
}

function listen() {
  addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    const data = button?.dataset ?? {};
    if (target === dialog) openSheet("");
    else if ("sheet" in data) openSheet(data.sheet);
    else if ("talk" in data) toggleTalk();
    else if (data.step) {
      button.parentNode.querySelector("input").stepUp(Number(data.step));
      select(button.form);
    } else if (data.do) {
      link.send(encode(button.form, { do: data.do, value: button.value }));
      if ("closes" in data) openSheet("");
    } else if (target.closest("#stage")) tapTable(target);
    else if (target.name === "side" && !$(".hand :checked")) $(".ask .hand input")?.click();
  });

  addEventListener("input", ({ target }) => {
    if ("sheetChoice" in target.dataset) openSheet(target.value);
    else if (target.closest(".ask")) select(target.form);
  });

  addEventListener("focusin", ({ target }) => target.type === "number" && target.select());

  addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.action) return;
    event.preventDefault();
    const text = encode(form, { do: form.dataset.action, form: form.id });
    if (form.matches(".ask")) unanswered = [form, text];
    if (link.send(text) && form.id === "say") {
      form.dataset.sent = form.elements.text.value;
      form.elements.text.value = "";
    }
  });

  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && $(".talking") && !dialog.open) toggleTalk();
    if (event.repeat || !event.target.matches("body, #stage")) return;
    if (event.key === "Enter") $("[data-default]")?.click();
    if ((event.key === "Enter" || event.key === " ") && $("[data-behind]")) skip();
  });

  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    if (sheet) openSheet("");
    $("main").append($("#toast"));
    guard(true);
  });
}

// Only a secure context has a wake lock, and the browser drops it while the page is hidden.
function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request().catch(() => {});
}

if (!isScreen) listen();
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
