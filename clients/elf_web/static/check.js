// Says why this browser cannot play, before it takes a seat. web/fitness.py has the causes.
// It must run in browsers that the other scripts do not, so it is no module.

(() => {
  let cause = "script"; // Empty once all is well.
  let lost = ""; // Set if a script of the page did not arrive.
  let isProbing = false;
  let waitingButton = null;

  function show(found) {
    cause = found;
    for (const note of document.querySelectorAll(".cannot")) {
      note.hidden = note.id !== `cannot-${cause}`;
    }
    for (const field of document.querySelectorAll("[name=cannot]")) field.value = cause;
  }

  function lacks() {
    const css = ["selector(:has(a))", "(height: 1dvh)"].every((rule) => CSS.supports(rule));
    if (!(css && window.HTMLDialogElement && [].findLast)) return "old";
    try {
      sessionStorage.setItem("checked", "");
      return navigator.cookieEnabled ? "" : "storage";
    } catch (_error) {
      return "storage";
    }
  }

  function probe() {
    const timer = setTimeout(() => end("socket"), 8000);
    let socket = {};

    function end(found) {
      clearTimeout(timer);
      socket.onmessage = socket.onclose = null;
      isProbing = false;
      show(found);
      if (waitingButton && !found) waitingButton.click();
      waitingButton = null;
    }

    isProbing = true;
    try {
      socket = new WebSocket(`${location.origin.replace("http", "ws")}/link?probe`);
    } catch (_error) {
      return end("socket");
    }
    socket.onmessage = (message) => end(JSON.parse(message.data).cookie ? lost : "storage");
    socket.onclose = () => end("socket");
  }

  document.documentElement.classList.add("scripted");
  addEventListener("DOMContentLoaded", () => {
    if (lacks() || !document.querySelector("[name=cannot]")) show(lacks() || lost);
    else probe();
  });
  addEventListener(
    "error",
    (event) => {
      if (event.target.nodeName !== "SCRIPT") return;
      document.documentElement.classList.remove("scripted");
      lost = "script";
    },
    true,
  );
  addEventListener("submit", (event) => {
    if (!(cause && event.target.elements.cannot)) return;
    event.preventDefault();
    waitingButton = event.submitter || event.target.querySelector("button");
    if (!(isProbing || lacks())) probe(); // The network may be better by now.
  });
})();
