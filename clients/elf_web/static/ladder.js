// Keeps the ladder's standings up to date. While they cannot be fetched, they are shown as stale.

import { fetchInTime } from "./link.js";
import { morph } from "./morph.js";

const EVERY = 3_000;
const standings = document.querySelector("#standings");

async function renew() {
  if (!document.hidden) {
    const response = await fetchInTime("/ladder?part");
    const html = response?.ok && (await response.text().catch(() => ""));
    if (html) morph(standings, html);
    standings.classList.toggle("stale", !html);
  }
  setTimeout(renew, EVERY);
}

setTimeout(renew, EVERY);
