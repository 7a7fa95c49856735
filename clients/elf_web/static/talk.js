// The log beside the table, or above it on a phone, and the line for talking.

import { keep } from "./kept.js";

const { text, to } = document.getElementById("say")?.elements ?? {};
const RECEIVER = `receiver at ${document.querySelector("main").dataset.table}`;
const TOO_LONG = 1100; // Any longer line is refused just as this much of it is.
const log = document.getElementById("log");
const LONGEST = 500;
let seen = null; // How many of the others' lines the guest has had on screen.
let said = 0;

export function toggleTalk() {
  const isOpen = document.body.classList.toggle("talking");
  (isOpen ? log.parentNode : document.querySelector(".talk-tool"))?.focus();
  markUnread();
}

/** A line takes the place of one with its number. Gives the new lines as text. */
export function addLines(lines, saidInAll, anew) {
  if (anew) log.replaceChildren();
  const texts = lines.map(([number, html, isTalk]) => {
    const line = document.createElement("li");
    document.getElementById(`line-${number}`)?.remove();
    log.append(
      Object.assign(line, {
        id: `line-${number}`,
        className: isTalk ? "said" : "",
        innerHTML: html,
      }),
    );
    return line.textContent;
  });
  while (log.children.length > LONGEST) log.firstChild.remove();
  said = saidInAll;
  markUnread();
  return texts;
}

/** Empties the field, and gives its line with its receiver. */
export function takeLine() {
  const line = { text: text.value.trim().normalize(), to: to.value };
  text.value = "";
  keep(text);
  return line.text && { fields: { ...line, text: line.text.slice(0, TOO_LONG) }, typed: line.text };
}

/** A refused line comes back. If it was a whisper, it still is one. */
export function giveBack({ fields, typed }) {
  text.value = `${typed} ${text.value}`.trim();
  keep(text);
  if (fields.to) sessionStorage.setItem(RECEIVER, fields.to);
  showReceiver();
}

/** One who has gone stays selected, or the whisper would go to everyone. */
export function showReceiver() {
  const name = sessionStorage.getItem(RECEIVER) ?? "";
  if (name && ![...to.options].some(({ value }) => value === name)) to.add(new Option(name, name));
  to.value = name;
}

to?.addEventListener("input", () => sessionStorage.setItem(RECEIVER, to.value));
if (to) showReceiver();

function markUnread() {
  seen = log.offsetParent ? said : Math.min(seen ?? said, said);
  document.body.classList.toggle("unread", seen < said);
}
