// Vehicles: their pictures, and which of them the player rides.

import { slab } from "./marks.js";
import { mine } from "./state.js";

/** @typedef {import("./state.js").Thing} Thing */

export const SEAT_VERBS = ["drive", "ride", "get_out"];

/** Returns the player's vehicle and the number of their seat, while they ride. */
export const mySeat = () => /** @type {{vehicle: number, number: number} | undefined} */ (mine("seat"));

/** Draws any kind from its size, colour and seats. @type {(pen: CanvasRenderingContext2D, thing: Thing) => void} */
export function drawVehicle(pen, { colour, size_m: [width, , length], vehicle }) {
  for (const side of [-1, 1])
    for (const end of [-1, 1])
      slab(pen, "#1a1e24", (side * width) / 2, end * length * 0.3, 0.3, Math.min(0.8, length * 0.28));
  slab(pen, colour, 0, 0, width * 0.94, length);
  for (const side of [-1, 1]) slab(pen, "#ffe9a8", side * width * 0.3, 0.08 - length / 2, width * 0.2, 0.14);
  const seats = vehicle?.seats ?? [];
  slab(pen, "#bfe3f2", 0, (seats[0]?.[2] ?? 0) - 0.55, width * 0.8, 0.16);
  for (const [x, , z] of seats) slab(pen, "#00000055", x, z + 0.05, 0.62, 0.62);
}
