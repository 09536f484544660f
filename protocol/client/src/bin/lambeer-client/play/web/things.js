// Drawing things. Any kind is drawn from the shape and colour that the server gives it, and a few have finer pictures.

import { camera, drawAt } from "./camera.js";
import { kindOf } from "./items.js";
import { blob, slab, stroke } from "./marks.js";
import { placeOf, radians, valueOf } from "./state.js";
import { drawVehicle } from "./vehicles.js";

/** @typedef {import("./state.js").Thing} Thing */
/** @typedef {(pen: CanvasRenderingContext2D, thing: Thing, now: number) => void} Drawing */

/** The least wingspan on the screen. */
const BIRD_PX = 36;

/** @type {(pen: CanvasRenderingContext2D, thing: Thing) => void} */
function drawLock(pen, { fields }) {
  if (!valueOf(fields, "has_lock") || valueOf(fields, "door_open")) return;
  slab(pen, "#20262e", 0, 0, 0.3, 0.3);
  blob(pen, "#ff6b6b", 0, 0, 0.07);
}

/** A plant's stage runs from 1 to 4, which is ripe. It is 0 once it has withered. @type {Drawing} */
function drawPlot(pen, { fields }) {
  const crop = /** @type {import("./state.js").Crop | undefined} */ (valueOf(fields, "crop"));
  slab(pen, crop?.is_dry === false ? "#46301e" : "#8a6844", 0, 0, 0.9, 0.9);
  if (!crop) return;
  for (const x of [-0.2, 0.2])
    for (const y of [-0.2, 0.2]) {
      blob(pen, crop.stage ? "#58a84c" : "#b09a6a", x, y, 0.04 + 0.04 * (crop.stage || 2));
      if (crop.stage === 4) blob(pen, crop.colour ?? "#fff", x, y, 0.11);
    }
}

/** @type {Map<string, Drawing>} */
const PICTURES = new Map(
  Object.entries(
    /** @type {Record<string, Drawing>} */ ({
      bed(pen) {
        slab(pen, "#6d4c33", 0, 0, 1, 2);
        slab(pen, "#5c7fa6", 0, 0.25, 0.88, 1.35);
        slab(pen, "#eef0f2", 0, -0.7, 0.62, 0.34);
      },
      crate(pen) {
        slab(pen, "#a9793f", 0, 0, 0.9, 0.9);
        stroke(pen, "#6d4c33", 0.08, [
          [-0.33, -0.33],
          [0.33, -0.33],
          [-0.33, 0.33],
          [0.33, 0.33],
        ]);
      },
      // A door is drawn with its structure. Its thing adds only the lock.
      door: drawLock,
      box(pen, thing) {
        slab(pen, "#a9793f", 0, 0, 0.62, 0.62);
        drawLock(pen, thing);
      },
      claim_post(pen, thing) {
        blob(pen, "#d9b44a", 0, 0, 0.2);
        drawLock(pen, thing);
      },
      charge(pen, _, now) {
        slab(pen, "#30353c", 0, 0, 0.4, 0.4);
        if (now % 500 < 250) blob(pen, "#ff4b3e", 0, 0, 0.16);
      },
      tree(pen, { id }) {
        for (let bough = 0; bough < 5; bough++) {
          const angle = id + bough * 1.26;
          blob(pen, "#28593199", 0.6 * Math.cos(angle), 0.6 * Math.sin(angle), 0.62);
        }
        blob(pen, "#3a7d45", 0, 0, 0.6);
      },
      plot: drawPlot,
      vehicle(pen, thing) {
        drawVehicle(pen, thing);
        drawLock(pen, thing);
      },
      rock(pen) {
        blob(pen, "#a9a59c", 0, 0, 0.6, 0.48);
        blob(pen, "#c4c0b6", 0.16, -0.1, 0.28, 0.22);
      },
      corpse(pen) {
        blob(pen, "#5e1a1a", 0.1, -0.1, 0.5, 0.6);
        slab(pen, "#3b4656", 0, 0.55, 0.4, 0.7);
        blob(pen, "#7c8794", 0, 0, 0.33, 0.4);
        blob(pen, "#5b4130", 0.05, -0.48, 0.18);
      },
      campfire(pen, { fields }, now) {
        blob(pen, "#6f6d6a", 0, 0, 0.5);
        blob(pen, "#26211e", 0, 0, 0.36);
        if (!valueOf(fields, "lit")) return;
        blob(pen, "#f0772b", 0, 0, 0.3 + 0.04 * Math.sin(now / 90));
        blob(pen, "#ffd966", 0, 0, 0.15 + 0.03 * Math.sin(now / 70));
      },
      stove(pen) {
        slab(pen, "#c9ced3", 0, 0, 0.8, 0.8);
        for (const x of [-0.18, 0.18]) for (const y of [-0.18, 0.18]) blob(pen, "#30353c", x, y, 0.11);
      },
      water(pen) {
        blob(pen, "#9b9a94", 0, 0, 0.7);
        blob(pen, "#3f8fb8", 0, 0, 0.48);
      },
      barber(pen) {
        slab(pen, "#b8433f", 0, 0, 0.7, 0.7);
        slab(pen, "#eef0f2", 0, 0.3, 0.7, 0.16);
      },
      bird(pen, { id }, now) {
        const scale = Math.max(1, BIRD_PX / camera.pxPerM);
        pen.scale(scale, scale);
        const tip = 0.1 * Math.sin(now / 160 + id);
        stroke(pen, "#eef0f2", 0.12, [
          [-0.5, 0.1 + tip],
          [-0.22, -0.1],
          [0, 0],
          [0.22, -0.1],
          [0.5, 0.1 + tip],
        ]);
        blob(pen, "#eef0f2", 0, 0, 0.09, 0.24);
      },
    }),
  ),
);

/** @type {Drawing} */
function drawItem(pen, { item }) {
  if (!item) return;
  const { weapon, worn, tag } = kindOf(item) ?? {};
  blob(pen, "#ffffff48", 0, 0, 0.38);
  if (weapon?.is_firearm)
    stroke(pen, "#1a1e24", 0.12, [
      [-0.18, 0.15],
      [-0.15, -0.06],
      [0.24, -0.06],
    ]);
  else if (weapon)
    stroke(pen, "#dde2e7", 0.1, [
      [-0.2, 0.2],
      [0.2, -0.2],
    ]);
  else slab(pen, worn ? "#8fb4e8" : tag ? "#d9b44a" : "#e8e2d0", 0, 0, 0.32, 0.32);
}

/** @type {Drawing} */
function drawShape(pen, { shape, colour, size_m: [width, , length] }) {
  if (shape === "round") blob(pen, colour, 0, 0, width / 2, length / 2);
  else slab(pen, colour, 0, 0, width, length);
}

/** An emptied loot spot is still a thing, with nothing to see. @param {Thing} thing */
export const isVisible = ({ shape, item }) => shape !== "item" || item !== null;

/** @type {Drawing} */
export function drawThing(pen, thing, now) {
  const draw = thing.item ? drawItem : (PICTURES.get(thing.kind) ?? drawShape);
  drawAt(pen, placeOf(thing.position), radians(thing.yaw), () => draw(pen, thing, now));
}
