// Lets in whoever holds the host's link: /in#KEY/PAGE. A browser sends what follows the # to
// nobody, so the key is in no log and no Referer.

function comeIn() {
  const [, key, page] = location.hash.match(/^#(\w+)(.*)/) ?? [];
  if (!key) return;
  const form = document.querySelector("[action='/password']");
  history.replaceState(null, "", location.pathname);
  form.elements.key.value = key;
  form.elements.next.value = page || "/";
  form.submit();
}

addEventListener("hashchange", comeIn); // The whole link, pasted over one that was cut off.
comeIn();
