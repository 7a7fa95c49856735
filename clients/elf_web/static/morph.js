// Makes a part of the page like new HTML, and keeps every node that it can. So the focus, the
// scroll position and what is typed or selected all survive.

const ENTERED = new Set(["value", "checked", "selected"]);

/** With `impose`, the controls too become as the HTML has them. */
export function morph(part, html, impose = false) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(part, template.content, impose);
}

function key(node) {
  if (node.nodeName === "OPTION") return `OPTION ${node.value}`;
  return `${node.nodeName} ${node.id || node.classList?.[0] || ""}`;
}

function morphChildren(parent, model, impose) {
  const spare = [...parent.childNodes];
  const children = [...model.childNodes].map((wanted) => {
    const at = spare.findIndex((node) => key(node) === key(wanted));
    return at < 0 ? wanted : morphNode(spare.splice(at, 1)[0], wanted, impose);
  });
  // If its receiver's option went, a whisper would go to everyone.
  for (const node of spare) if (impose || !node.selected) node.remove();
  // Moving an element would take its focus, so the text around it moves instead.
  let next = parent.firstChild;
  for (const node of children) {
    while (next?.nodeType === Node.TEXT_NODE && node.nodeType !== Node.TEXT_NODE) {
      next = next.nextSibling;
      next?.previousSibling.remove();
    }
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function morphNode(node, model, imposed) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return node;
  }
  const impose = imposed || model.hasAttribute("data-imposed");
  const isControl = node.matches("input:not([type=hidden]), option");
  const { value, checked } = model;
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const wanted = model.getAttribute(name);
    if ((isControl && ENTERED.has(name)) || wanted === node.getAttribute(name)) continue;
    if (wanted !== null) node.setAttribute(name, wanted);
    else if (name !== "aria-disabled") node.removeAttribute(name); // guard.js has that one.
  }
  morphChildren(node, model, impose);
  if (impose && node.nodeName === "SELECT") node.value = value;
  else if (impose && node.nodeName === "INPUT") Object.assign(node, { value, checked });
  return node;
}
