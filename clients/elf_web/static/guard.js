// When a button takes no tap.
//
// It is locked for a moment when it has just come under the thumb, or has come to mean something
// else by itself: that tap was meant for what was there before. A tap on one locks them all, since
// another may slide into its place. Tapping on keeps them locked.
// It waits while what it would do is on its way, or while it cannot yet name what is selected.

import * as outbox from "./outbox.js";

const LOCKED = 500;
const meanings = new WeakMap();
const locks = new WeakMap();

/** A form has one thing to send, whatever is selected in it. */
export function nameOf(button) {
  return button.form?.id || `${button.dataset.do} ${button.value}`;
}

function waits(button) {
  const part = "confirms" in button.dataset && button.closest("#dock, #sheet")?.id;
  return outbox.has((item) => item.selects === part || item.from === nameOf(button));
}

function show(button) {
  button.classList.toggle("waits", waits(button));
  if (locks.has(button) || waits(button)) button.setAttribute("aria-disabled", "true");
  else button.removeAttribute("aria-disabled");
}

function lock(button) {
  clearTimeout(locks.get(button));
  const timer = setTimeout(() => locks.delete(button) && show(button), LOCKED);
  locks.set(button, timer);
  show(button);
}

/** Call it after each change. `isOwn` says that the guest has just selected something. */
export function guard({ isOwn = true, all = false } = {}) {
  for (const button of document.querySelectorAll("[data-do]:not([data-selects])")) {
    const isNew = !meanings.has(button) || (!isOwn && meanings.get(button) !== button.value);
    meanings.set(button, button.value);
    if ("guarded" in button.dataset && (all || isNew)) lock(button);
    else show(button);
  }
}

addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("[data-do]:not([data-selects])");
    if (!button) return;
    const isTap = event.detail > 0; // A key's click has no detail.
    if (waits(button) || (isTap && locks.has(button))) {
      event.preventDefault();
      event.stopPropagation();
    }
    if (isTap && "guarded" in button.dataset && !waits(button)) guard({ all: true });
  },
  true,
);

addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  true,
);
