// The places that the server marks for the player, such as where their teammates are.

import { camera, shows, toScreen } from "./camera.js";
import { caption } from "./marks.js";
import { apart, mine, placeOf } from "./state.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./state.js").Marker} Marker */
/** @typedef {import("./state.js").Place} Place */

/** A marker that is out of view is drawn toward its place, at this share of the window from the middle. */
const RING = 0.3;

export const markers = () => /** @type {Marker[]} */ (mine("markers") ?? []);

/** A body is a dot, and a place a square. @type {(pen: Pen, marker: Marker, x: number, y: number) => void} */
function drawPin(pen, { colour, body }, x, y) {
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#0b0f14", lineWidth: 2 });
  pen.beginPath();
  pen.roundRect(x - 4, y - 4, 8, 8, body === undefined ? 0 : 4);
  pen.stroke();
  pen.fill();
}

/** @type {(pen: Pen, toPixel: (place: Place) => [number, number], hasLabels: boolean) => void} */
export function drawMarkersOnChart(pen, toPixel, hasLabels) {
  for (const marker of markers()) {
    const [x, y] = toPixel(placeOf(marker.position));
    drawPin(pen, marker, x, y);
    if (hasLabels) caption(pen, marker.label, marker.colour, x, y - 10);
  }
}

/** @type {(pen: Pen, drawn: import("./state.js").Body[]) => void} */
export function drawMarkersInScene(pen, drawn) {
  for (const marker of markers()) {
    const place = placeOf(marker.position);
    const body = drawn.find(({ id }) => id === marker.body);
    if (body) {
      // A body's marker comes less often than its place does, and it has a name above it already.
      const [x, y] = toScreen(placeOf(body.position));
      drawPin(pen, marker, x, y - 0.7 * camera.pxPerM - 20);
      continue;
    }
    const distanceM = apart(place, camera.at);
    const share = shows(place, -1)
      ? 1
      : (RING * Math.min(innerWidth, innerHeight)) / camera.pxPerM / distanceM;
    const [fromX, fromZ] = camera.at;
    const [x, y] = toScreen([fromX + (place[0] - fromX) * share, fromZ + (place[1] - fromZ) * share]);
    drawPin(pen, marker, x, y);
    caption(pen, `${marker.label} · ${Math.round(distanceM)} m`, marker.colour, x, y - 10);
  }
}
