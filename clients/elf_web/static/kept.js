// What is typed into a field with `data-kept` outlasts a reload, and a look at another page.

export function keep(field) {
  sessionStorage.setItem(field.dataset.kept, field.value);
}

for (const field of document.querySelectorAll("[data-kept]")) {
  field.value = sessionStorage.getItem(field.dataset.kept) ?? field.value;
  field.addEventListener("input", () => keep(field));
}
