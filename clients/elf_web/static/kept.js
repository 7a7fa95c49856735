// What is typed into a field with `data-kept` outlasts a reload, and a look at another page.

export function keep(field) {
  sessionStorage.setItem(field.dataset.kept, field.value);
}

for (const field of document.querySelectorAll("[data-kept]")) {
  const isRefused = document.querySelector("main [role=alert].warning"); // The page has that text.
  if (!isRefused) field.value = sessionStorage.getItem(field.dataset.kept) ?? field.value;
  field.addEventListener("input", () => keep(field));
}
