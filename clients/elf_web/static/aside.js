// Keeps the guest at their table while they read a review, and calls them when they are wanted.

import { Link } from "./link.js";
import { ring } from "./sound.js";

const part = document.getElementById("aside");
const link = new Link({
  address: () => `/link?${new URLSearchParams({ table: part.dataset.table, aside: "" })}`,
  message(message) {
    if (message.parts) part.innerHTML = message.parts.aside;
    if (message.ring) ring(message.ring);
    if ("go" in message) link.end();
  },
  lost() {},
});
