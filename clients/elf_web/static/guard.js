// A button that has just come under the thumb takes no tap: that tap was meant for what was there
// before. Tapping on keeps it locked.

const LOCKED = 500;
const timers = new WeakMap();

function lock(button) {
  clearTimeout(timers.get(button));
  button.setAttribute("aria-disabled", "true");
  timers.set(
    button,
    setTimeout(() => button.removeAttribute("aria-disabled"), LOCKED),
  );
}

/** Locks the new buttons, or all of them. */
export function guard(all = false) {
  for (const button of document.querySelectorAll("[data-guarded]")) {
    if (all || !timers.has(button)) lock(button);
  }
}

addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("[data-guarded]");
    if (!button || !event.detail) return; // A key's click has no detail.
    if (button.hasAttribute("aria-disabled")) {
      event.preventDefault();
      event.stopPropagation();
    }
    lock(button);
  },
  true,
);

addEventListener(
  "keydown",
  (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  true,
);
