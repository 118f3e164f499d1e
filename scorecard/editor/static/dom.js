// Screens are functions from the state to elements. `patch` brings the page in line with them and keeps the elements
// that are there, so focus, scroll and half-typed text survive. A handler must therefore reach its element through
// the event, never through a variable. An element is kept only for one of the same tag, `id` and `data-key`.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/**
 * @typedef {{[K in keyof HTMLElementEventMap as `on${K}`]?: (event: HTMLElementEventMap[K]) => unknown}
 *   & Record<string, unknown>} Attributes
 */

/** @type {WeakMap<Element, Record<string, unknown>>} */
const handlers = new WeakMap();

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes | null} attributes @param {Child[]} children
 */
function fill(element, attributes, children) {
  /** @type {Record<string, unknown>} */
  const own = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    // What a handler returns is dropped, since false would cancel its event.
    if (typeof value === "function") own[name] = (/** @type {Event} */ event) => void value(event);
    else if (name === "style") element.style.cssText = String(value);
    else if (typeof value !== "boolean" || name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value) element.setAttribute(name, "");
  }
  handlers.set(Object.assign(element, own), own);
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/** An HTML element. Strings go in as text. @param {string} tag @param {Attributes | null} attributes @param {Child[]} children */
export const h = (tag, attributes = null, ...children) => fill(document.createElement(tag), attributes, children);

/** An SVG element. @param {string} tag @param {Attributes | null} attributes @param {Child[]} children */
export const svg = (tag, attributes = null, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {Node} node */
const identity = (node) =>
  node instanceof Element ? `${node.nodeName} ${node.id} ${node.getAttribute("data-key")}` : node.nodeName;

/** Make the children of `live` like those of `wanted`. @param {Element} live @param {Element} wanted */
export function patch(live, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of live.childNodes) {
    const alike = spare.get(identity(node));
    if (alike) alike.push(node);
    else spare.set(identity(node), [node]);
  }
  const pairs = [...wanted.childNodes].map((node) => ({ node, kept: spare.get(identity(node))?.shift() }));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = live.firstChild;
  for (const { node, kept } of pairs) {
    if (kept === next) next = kept.nextSibling;
    else live.insertBefore(kept ?? node, next);
    if (kept instanceof Element && node instanceof Element) update(kept, node);
    else if (kept && kept.nodeValue !== node.nodeValue) kept.nodeValue = node.nodeValue;
  }
}

/** @param {Element} live @param {Element} wanted */
function update(live, wanted) {
  const revalued = live.getAttribute("value") !== wanted.getAttribute("value");
  const chosen = wanted instanceof HTMLSelectElement ? wanted.value : "";
  for (const name of live.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") live.removeAttribute(name);
  }
  for (const name of wanted.getAttributeNames()) {
    const value = wanted.getAttribute(name) ?? "";
    if (live.getAttribute(name) === value || name === "open") continue;
    if (name === "style") /** @type {HTMLElement} */ (live).style.cssText = value;
    else live.setAttribute(name, value);
  }
  const own = handlers.get(wanted) ?? {};
  for (const name of Object.keys(handlers.get(live) ?? {})) Object.assign(live, { [name]: null });
  handlers.set(Object.assign(live, own), own);
  patch(live, wanted);
  if (live instanceof HTMLSelectElement) live.value = chosen;
  if (live instanceof HTMLInputElement) {
    live.checked = wanted.hasAttribute("checked");
    if (revalued) live.value = wanted.getAttribute("value") ?? "";
  }
}

/** What the control of an event holds. @param {Event} event */
export const typed = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @typedef {number | null | undefined} Figure */

/** @type {Map<number, Intl.NumberFormat>} */
const formats = new Map();

/** @param {Figure} value @param {number} digits */
export function fixed(value, digits = 3) {
  if (value === null || value === undefined) return "–";
  const format =
    formats.get(digits) ??
    new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  formats.set(digits, format);
  const size = format.format(Math.abs(value));
  return value < 0 && /[1-9]/.test(size) ? `−${size}` : size;
}

/** @param {Figure} value */
export const count = (value) => fixed(value, 0);

/** Points or a score, with every decimal that it has. @param {Figure} value */
export const exact = (value) => fixed(value, String(value).split(".")[1]?.length ?? 0);

/** @param {Figure} value @param {number} digits */
export const percent = (value, digits = 1) => (typeof value === "number" ? `${fixed(value * 100, digits)}%` : "–");

/** @param {Figure} value @param {number} digits */
export const signed = (value, digits = 3) => fixed(value, digits).replace(/^(?=[\d,.]*[1-9])/, "+");
