// Every word reaches the page as a text node, so that players' text stays text.
/* exported byId, make, embedded, counted */

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} kind @returns {T}
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no #${id}`);
}

/** @param {string} name such as "p" or "p.small" @param {...(Node | string)} children */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/** The bytes that the page carries under this id. @param {string} id */
function embedded(id) {
  return Uint8Array.from(atob(byId(id, HTMLScriptElement).text), (byte) => byte.charCodeAt(0));
}

/** @param {number} count @param {string} one @param {string} many */
function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
