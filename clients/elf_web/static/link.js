// Keeps a WebSocket open, whatever the phone does to it.

const SILENT = 12_000; // Heartbeats come every four seconds. web/link.py waits as long.
const LATE = 5_000;
const RETRY = 700;
const HOPELESS = 4; // So many sockets in a row have failed, although files arrive.

export class Link {
  #socket = null;
  #heard = 0;
  #failures = 0;
  #isAsking = false;
  #hasEnded = false;

  /** `on` has `address()`, `message(data)` and `lost(isBlocked)`. */
  constructor(on) {
    this.on = on;
    const wake = () => document.hidden || this.#check(LATE);
    document.addEventListener("visibilitychange", wake);
    for (const event of ["online", "pageshow"]) addEventListener(event, wake);
    addEventListener("pagehide", () => this.#close());
    setInterval(() => this.#check(this.#socket?.readyState ? SILENT : LATE), RETRY);
    this.#open();
  }

  send(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  end() {
    this.#hasEnded = true;
    this.#close();
  }

  #open() {
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.on.address());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#heard = Date.now();
      this.#failures = 0;
      if (message.heartbeat) socket.send("");
      this.on.message(message);
    };
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#heard = Date.now();
    this.#failures += 1;
  }

  /** Firefox waits longer after each socket that fails, so one is tried only if a file arrives. */
  async #check(patience) {
    if (this.#hasEnded || this.#isAsking) return;
    if (this.#socket && Date.now() - this.#heard < patience) return;
    this.#lose();
    this.#isAsking = true;
    const response = await fetchInTime("/static/icon.svg", { method: "HEAD", cache: "no-store" });
    this.#isAsking = false;
    if (response?.ok) this.#open();
    else this.#failures = 0;
  }

  #lose() {
    this.#close();
    this.on.lost(this.#failures >= HOPELESS);
  }

  #close() {
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}

/** Null if no answer comes. A page says within three seconds that its work goes on. */
export function fetchInTime(address, options = {}) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), LATE);
  return fetch(address, { ...options, signal: controller.signal }).catch(() => null);
}
