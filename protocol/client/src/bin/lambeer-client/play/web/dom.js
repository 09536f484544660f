// Finding and making elements. Strings only ever become text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A button that carries its actions as data, so two that look equal to `setChildren` do the same.
 * @param {string} label
 * @param {import("./link.js").Action[]} actions
 */
export function button(label, ...actions) {
  const element = make("button", "", label);
  element.dataset.actions = JSON.stringify(actions);
  return element;
}

/**
 * Leaves unchanged children alone, so that a click or a hover on one is not lost.
 * @param {HTMLElement} element
 * @param {Node[]} children
 */
export function setChildren(element, children) {
  children.forEach((child, at) => {
    const old = element.childNodes[at];
    if (!old) element.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (element.childNodes.length > children.length) element.lastChild?.remove();
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  return pen;
}

/**
 * Clears a canvas and gives it a pixel for each of the screen's. The pen draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const [width = 0, height = 0] = [canvas.clientWidth, canvas.clientHeight].map((px) =>
    Math.round(px * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = penOf(canvas);
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

/**
 * A square picture.
 * @param {number} side
 * @param {(column: number, row: number) => number[]} colourAt Red, green, blue and, if not opaque, alpha.
 */
export function paint(side, colourAt) {
  const pixels = new ImageData(side, side);
  pixels.data.fill(255);
  for (let at = 0; at < side * side; at++)
    pixels.data.set(colourAt(at % side, Math.floor(at / side)), at * 4);
  const canvas = Object.assign(make("canvas"), { width: side, height: side });
  penOf(canvas).putImageData(pixels, 0, 0);
  return canvas;
}
