// The dark. It is only a look: creatures see as well at night, and so may the player.

import { camera, toScreen } from "./camera.js";
import { game, placeOf, valueOf } from "./state.js";

/** How much the deepest night hides, beside the player and beyond their eyes' reach. */
const NEAR_DARK = 0.35;
const FAR_DARK = 0.8;
const EYES_M = 18;
const FIRELIGHT_M = 6;

/** @type {(pen: CanvasRenderingContext2D, viewer: import("./state.js").Point, things: import("./state.js").Thing[]) => void} */
export function drawNight(pen, viewer, things) {
  const night = 1 - Number(valueOf(game.world.fields, "daylight") ?? 1);
  if (!(night > 0)) return;
  /** @type {(at: import("./state.js").Point, radiusM: number, inner: string, outer: string) => void} */
  const wash = (at, radiusM, inner, outer) => {
    const [x, y] = toScreen(placeOf(at));
    pen.fillStyle = pen.createRadialGradient(x, y, 0, x, y, radiusM * camera.pxPerM);
    pen.fillStyle.addColorStop(0, inner);
    pen.fillStyle.addColorStop(1, outer);
    pen.fillRect(0, 0, innerWidth, innerHeight);
  };
  wash(viewer, EYES_M, `rgb(6 10 30 / ${NEAR_DARK * night})`, `rgb(6 10 30 / ${FAR_DARK * night})`);
  for (const fire of things.filter(({ fields }) => valueOf(fields, "lit")).slice(0, 8))
    wash(fire.position, FIRELIGHT_M, `rgb(255 170 70 / ${0.4 * night})`, "rgb(255 170 70 / 0)");
}
