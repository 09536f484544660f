// The timeline's entries on the map.

import { TONES } from "./entries.js";
import { dateAndTime } from "./format.js";

/** @typedef {import("./entries.js").Entry} Entry */
/** @typedef {import("./viewport.js").Viewport} Viewport */

const PICK_PX = 8;
/** @type {Record<string, string>} */
const COLOURS = { bad: "#ff8080", warn: "#f2b544", good: "#56d39a" };
const PLAIN = "#c3cbd6";

/** @type {(view: Viewport, position: number[]) => [number, number]} */
const onScreen = (view, [x = 0, , z = 0]) => view.toScreen(x, z);

/**
 * Returns where an attack came from, if the entry is of one.
 * @param {Entry} entry
 * @returns {number[] | undefined}
 */
export const originOf = ({ details }) => (Array.isArray(details.from) ? details.from : undefined);

/**
 * Draws a diamond for each entry. A death, and the entry that is picked, also get a line from their attacker.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} view
 * @param {Entry[]} entries
 * @param {Entry | undefined} picked
 */
export function drawEvents(pen, view, entries, picked) {
  pen.save();
  for (const entry of [...entries.toReversed(), ...entries.filter(({ id }) => id === picked?.id)]) {
    if (!entry.position) continue;
    const isPicked = entry.id === picked?.id;
    const [left, top] = onScreen(view, entry.position);
    const colour = COLOURS[TONES[entry.kind] ?? ""] ?? PLAIN;
    const origin = isPicked || entry.kind === "death" ? originOf(entry) : undefined;
    if (origin) {
      Object.assign(pen, { strokeStyle: colour, lineWidth: isPicked ? 2.5 : 1 });
      pen.beginPath();
      pen.arc(...onScreen(view, origin), isPicked ? 5 : 2, 0, 2 * Math.PI);
      pen.moveTo(...onScreen(view, origin));
      pen.lineTo(left, top);
      pen.stroke();
    }
    const size = isPicked ? 9 : 4.5;
    const diamond = new Path2D(`M${left} ${top - size}l${size} ${size} ${-size} ${size} ${-size} ${-size}z`);
    Object.assign(pen, { fillStyle: colour, strokeStyle: isPicked ? "#fff" : "#0b0f14", lineWidth: 1.5 });
    pen.fill(diamond);
    pen.stroke(diamond);
  }
  pen.restore();
}

/**
 * Returns the entry nearest to a point on the screen, if any is near.
 * @param {Viewport} view
 * @param {Entry[]} entries
 * @param {number} x
 * @param {number} y
 */
export function eventAt(view, entries, x, y) {
  const distances = entries.map((entry) => {
    const [left, top] = entry.position ? onScreen(view, entry.position) : [Infinity, Infinity];
    return { entry, px: Math.hypot(left - x, top - y) };
  });
  return distances.filter(({ px }) => px <= PICK_PX).sort((a, b) => a.px - b.px)[0]?.entry;
}

/** @param {Entry | undefined} entry */
export const describeEvent = (entry) => entry && `${dateAndTime(entry.at)} · ${entry.text}`;
