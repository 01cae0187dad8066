// Describe a page with `h`, and `render` it as often as you like: only what differs is touched,
// so focus, typed text, scroll and pictures survive. Strings only ever become text nodes.

/**
 * Attributes, and besides them:
 * - `key` names an item of a list, or marks an element that must be replaced when it changes;
 * - `onclick` and the like are listeners, and `onmount` gets the element once it is on the page;
 * - `style` is an object, since the Content-Security-Policy forbids the attribute;
 * - `value` and `checked` are set only when they differ from the last render's.
 * @typedef {Record<string, any>} Props
 */
/** @typedef {{tag: string, props: Props, children: Child[]}} Described */
/** @typedef {Described | string | number | boolean | null | undefined | Children} Child */
/** @typedef {readonly Child[]} Children */
/** @typedef {{node: Element | Text, child: Described | string}} Drawn */

import { guarded } from "./guard.js";

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Element, Map<string, Drawn>>} */
const drawnIn = new WeakMap();

/**
 * `h("a.button.primary", {href}, "Go")`. Children may be nested lists; false and null draw nothing.
 * @param {string} selector a tag, and any classes
 * @param {Props | null} [props]
 * @param {Child[]} children
 * @returns {Described}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children };
}

/**
 * Make the element's content match the description.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  guarded(() => {
    const focused = document.activeElement;
    /** @type {(() => void)[]} */
    const mounted = [];
    fill(parent, children, mounted);
    // An element that was moved among its siblings has lost the focus.
    const lost = focused?.isConnected && focused !== document.activeElement;
    if (lost && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    for (const call of mounted) call();
  });
}

/**
 * @param {Element} parent
 * @param {Children} children
 * @param {(() => void)[]} mounted
 */
function fill(parent, children, mounted) {
  const wanted = slots(children, "");
  const before = drawnIn.get(parent);
  /** @type {Map<string, Drawn>} */
  const drawn = new Map();
  for (const [slot, child] of wanted) {
    drawn.set(slot, { node: before?.get(slot)?.node ?? create(parent, child), child });
  }
  drawnIn.set(parent, drawn);
  // A browser's translation of the page stays for as long as the words that it translates.
  if (!before || outline(before) !== outline(drawn)) arrange(parent, before, drawn);
  for (const [slot, { node, child }] of drawn) {
    if (typeof child === "string") continue;
    const was = /** @type {Described | undefined} */ (before?.get(slot)?.child);
    const element = /** @type {HTMLElement} */ (node);
    // Children first: a select takes its value only once it has options.
    fill(element, child.children, mounted);
    update(element, was?.props ?? {}, child.props);
    if (!was && child.props.onmount) mounted.push(() => child.props.onmount(node));
  }
}

/** @param {Map<string, Drawn>} drawn */
function outline(drawn) {
  return JSON.stringify(
    Array.from(drawn, ([slot, { child }]) => [slot, typeof child === "string" && child]),
  );
}

/**
 * @param {Element} parent
 * @param {Map<string, Drawn> | undefined} before
 * @param {Map<string, Drawn>} drawn
 */
function arrange(parent, before, drawn) {
  const old = Array.from(before?.values() ?? [], ({ node }) => node);
  // A translator puts nodes of its own in the place of ours.
  const replaced = !before || old.some((node) => node.parentNode !== parent);
  /** @type {Set<Node>} */
  const kept = new Set(Array.from(drawn.values(), ({ node }) => node));
  for (const node of replaced ? [...parent.childNodes] : old) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const { node, child } of drawn.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child === "string" && node.nodeValue !== child) node.nodeValue = child;
  }
}

/**
 * Each child under a name that does not change when a sibling comes or goes.
 * @param {Children} children
 * @param {string} path
 * @returns {[string, Described | string][]}
 */
function slots(children, path) {
  return children.flatMap((child, index) => {
    if (child == null || typeof child === "boolean") return [];
    if (typeof child !== "object") return [[`${path}/${index}`, String(child)]];
    if (!("tag" in child)) return slots(child, `${path}/${index}`);
    const { key } = child.props;
    return [[`${path}/${child.tag}${key == null ? `@${index}` : `=${key}`}`, child]];
  });
}

/**
 * @param {Element} parent
 * @param {Described | string} child
 */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  const drawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return drawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {HTMLElement} element
 * @param {Props} before
 * @param {Props} now
 */
function update(element, before, now) {
  for (const name of Object.keys({ ...before, ...now })) {
    const value = now[name];
    if (value === before[name] || name === "key" || name === "onmount") continue;
    if (name === "style") {
      for (const property of Object.keys({ ...before.style, ...value })) {
        element.style.setProperty(property, String(value?.[property] ?? ""));
      }
    } else if (name.startsWith("on") || name === "checked") {
      Reflect.set(element, name, value || null);
    } else if (name === "value") {
      const text = String(value ?? "");
      // Setting even the same text would move the caret.
      if (text === "" || Reflect.get(element, name) !== text) Reflect.set(element, name, text);
    } else if (value == null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
}
