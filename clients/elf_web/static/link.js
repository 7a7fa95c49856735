// Keeps a WebSocket open, whatever the phone does to it.

const SILENT = 12_000; // Heartbeats come every four seconds. web/link.py waits as long.
const LATE = 5_000;
const RETRY = 700;

export class Link {
  #socket = null;
  #heard = 0;

  /** `on` has `address()`, `message(data)` and `lost()`. */
  constructor(on) {
    this.on = on;
    const wake = () => document.hidden || this.#check(LATE);
    document.addEventListener("visibilitychange", wake);
    for (const event of ["online", "pageshow"]) addEventListener(event, wake);
    addEventListener("pagehide", () => this.#close());
    setInterval(() => this.#check(this.#socket?.readyState ? SILENT : LATE), RETRY);
    this.open();
  }

  send(text) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  open() {
    this.#close();
    const socket = new WebSocket(location.origin.replace("http", "ws") + this.on.address());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#heard = Date.now();
      if (message.heartbeat) socket.send("");
      this.on.message(message);
    };
    socket.onclose = () => {
      this.#close();
      this.on.lost();
    };
    this.#socket = socket;
    this.#heard = Date.now();
  }

  #check(patience) {
    if (this.#socket && Date.now() - this.#heard < patience) return;
    this.on.lost();
    this.open();
  }

  #close() {
    if (this.#socket) Object.assign(this.#socket, { onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
