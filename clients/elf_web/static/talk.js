// The log beside the table, or above it on a phone.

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
export function addLines(lines, saidInAll, isFirst) {
  if (isFirst) log.replaceChildren();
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

function markUnread() {
  seen = log.offsetParent ? said : Math.min(seen ?? said, said);
  document.body.classList.toggle("unread", seen < said);
}
