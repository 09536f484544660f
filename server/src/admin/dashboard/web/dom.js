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
 * Leaves unchanged text alone, so that an admin can select it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Likewise for children.
 * @param {HTMLElement} element
 * @param {Node[]} children
 */
export function setChildren(element, children) {
  const old = element.childNodes;
  const isSame =
    old.length === children.length && children.every((child, at) => child.isEqualNode(old[at] ?? null));
  if (!isSame) element.replaceChildren(...children);
}

/** A bar from 0 to 100. */
export function makeTrack() {
  const fill = make("i");
  const element = make("span", "track", fill);
  /** @type {(value: number, tone: string) => void} */
  const set = (value, tone) => {
    fill.style.width = `${value}%`;
    fill.className = tone;
  };
  return { element, set };
}

/**
 * Clears a canvas and gives it a pixel for each of the screen's. The pen draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshPen(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== across || canvas.height !== down)
    Object.assign(canvas, { width: across, height: down });
  const pen = penOf(canvas);
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  return { pen, width, height };
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("this browser cannot draw");
  return pen;
}

/** @param {ImageData} pixels */
export function toCanvas(pixels) {
  const canvas = Object.assign(make("canvas"), { width: pixels.width, height: pixels.height });
  penOf(canvas).putImageData(pixels, 0, 0);
  return canvas;
}
