// The zones that the rules declare, such as safe zones. Unlike the map's, a reload can move them.

import { caption } from "./marks.js";
import { game } from "./state.js";

/** A zone that is drawn smaller than this has no room for its name. */
const NAMED_FROM_PX = 12;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {(place: import("./state.js").Place) => [number, number]} toPixel
 * @param {number} pxPerM
 */
export function drawZones(pen, toPixel, pxPerM) {
  for (const { label, colour, center, radius_m: radiusM } of game.rules.zones) {
    if (!colour) continue;
    const [x, y] = toPixel(center);
    Object.assign(pen, { fillStyle: `${colour}30`, strokeStyle: colour, lineWidth: 2 });
    pen.beginPath();
    pen.arc(x, y, radiusM * pxPerM, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    if (radiusM * pxPerM >= NAMED_FROM_PX) caption(pen, label, colour, x, y - radiusM * pxPerM - 6);
  }
}
