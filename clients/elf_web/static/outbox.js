// What the guest has done, until elf-web has answered it. Each item is sent again over every new
// link, also after a reload, and its id sees to it that it is done once.

const KEY = `outbox at ${document.querySelector("main").dataset.table}`;
const strip = document.getElementById("sending");
let items = JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
let write = null;

/** An item has `fields`, and either a `label` to be shown by, or the part that it `selects` in. */
export function send(item) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  item.fields = { ...item.fields, id };
  items.push(item);
  write?.(String(new URLSearchParams(item.fields)));
  changed();
}

/** Gives the item that has been answered, unless that answer has come before. */
export function answered(id) {
  const item = items.find(({ fields }) => fields.id === id);
  items = items.filter((each) => each !== item);
  changed();
  return item;
}

/** With null, there is no link to write to. */
export function connect(writer) {
  write = writer;
  for (const { fields } of items) write?.(String(new URLSearchParams(fields)));
}

export function has(test) {
  return items.some(test);
}

export function forget() {
  sessionStorage.removeItem(KEY);
}

function changed() {
  sessionStorage.setItem(KEY, JSON.stringify(items));
  const what = items.flatMap(({ label }) => label ?? []).join("; ");
  strip.textContent = what && strip.dataset.text.replace("{what}", () => what);
}

changed();
