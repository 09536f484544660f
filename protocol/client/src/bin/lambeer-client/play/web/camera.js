// Where the view is. North, which is −Z, is up.

/** @typedef {import("./state.js").Place} Place */

const LEAST_PX_PER_M = 10;
const MOST_PX_PER_M = 64;
/** How much more a bird or a rider sees. */
const FAST_ZOOM = 0.4;

let wanted = 32;

export const camera = {
  at: /** @type {Place} */ ([0, 0]),
  pxPerM: wanted,
  /** The mouse, in the window's pixels, once it has moved. */
  pointer: /** @type {[number, number] | null} */ (null),
};

/** @type {(at: Place, isFast: boolean) => void} */
export function follow(at, isFast) {
  camera.at = at;
  camera.pxPerM = Math.max(LEAST_PX_PER_M, wanted * (isFast ? FAST_ZOOM : 1));
}

/** @param {number} factor */
export function zoom(factor) {
  wanted = Math.min(MOST_PX_PER_M, Math.max(LEAST_PX_PER_M, wanted * factor));
}

/** @type {(place: Place) => [number, number]} */
export const toScreen = ([x, z]) => [
  innerWidth / 2 + (x - camera.at[0]) * camera.pxPerM,
  innerHeight / 2 + (z - camera.at[1]) * camera.pxPerM,
];

/** @type {(pixel: [number, number]) => Place} */
export const toWorld = ([left, top]) => [
  camera.at[0] + (left - innerWidth / 2) / camera.pxPerM,
  camera.at[1] + (top - innerHeight / 2) / camera.pxPerM,
];

/** The place under the mouse. */
export const cursor = () => camera.pointer && toWorld(camera.pointer);

/** @type {(place: Place, marginM: number) => boolean} */
export const shows = ([x, z], marginM) =>
  Math.abs(x - camera.at[0]) < innerWidth / 2 / camera.pxPerM + marginM &&
  Math.abs(z - camera.at[1]) < innerHeight / 2 / camera.pxPerM + marginM;

/**
 * Draws in metres around a place, with up the way that `yaw` faces.
 * @type {(pen: CanvasRenderingContext2D, place: Place, yaw: number, draw: () => void) => void}
 */
export function drawAt(pen, place, yaw, draw) {
  pen.save();
  pen.translate(...toScreen(place));
  pen.scale(camera.pxPerM, camera.pxPerM);
  pen.rotate(-yaw);
  draw();
  pen.restore();
}
