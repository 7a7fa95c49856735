// Makes a part of the page like new HTML, and keeps every node that it can. So the focus and
// the scroll position survive.

const ENTERED = new Set(["value", "checked", "selected"]);

/** A control keeps its value only if it `isHeld`: the guest has changed it, and elf-web not yet. */
export function morph(part, html, isHeld = () => false) {
  const template = document.createElement("template");
  template.innerHTML = html;
  morphChildren(part, template.content, isHeld);
}

function key(node) {
  if (node.nodeName === "OPTION") return `OPTION ${node.value}`;
  return `${node.nodeName} ${node.id || node.classList?.[0] || ""}`;
}

function morphChildren(parent, model, isHeld) {
  const spare = [...parent.childNodes];
  const children = [...model.childNodes].map((wanted) => {
    const at = spare.findIndex((node) => key(node) === key(wanted));
    return at < 0 ? wanted : morphNode(spare.splice(at, 1)[0], wanted, isHeld);
  });
  for (const node of spare) node.remove();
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

function morphNode(node, model, isHeld) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== model.data) node.data = model.data;
    return node;
  }
  const isControl = node.matches("input, option");
  const { value, checked } = model;
  for (const name of new Set([...node.getAttributeNames(), ...model.getAttributeNames()])) {
    const wanted = model.getAttribute(name);
    if ((isControl && ENTERED.has(name)) || wanted === node.getAttribute(name)) continue;
    if (wanted !== null) node.setAttribute(name, wanted);
    else if (name !== "aria-disabled") node.removeAttribute(name); // guard.js has that one.
  }
  morphChildren(node, model, isHeld);
  if (node.matches("input, select") && !isHeld(node)) {
    const isBeingTyped = node.matches("[type=number]:focus") && +node.value === +value;
    if (node.value !== value && !isBeingTyped) node.value = value;
    node.checked = checked;
  }
  return node;
}
