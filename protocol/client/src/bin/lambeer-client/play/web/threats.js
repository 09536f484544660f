// Arrows towards hostile creatures that are off the screen. A zombie sees further than the screen reaches, so without
// them it would always notice the player first.

import { camera, shows } from "./camera.js";
import { SIGNS } from "./creatures.js";
import { caption, stroke } from "./marks.js";
import { apart, game, placeOf } from "./state.js";

/** This is half as far again as a zombie sees. */
const RANGE_M = 45;
/** A horde gets one arrow for each of this many directions. */
const SECTORS = 12;
/** The arrows lie on a circle that stays this far inside the window, clear of the HUD. */
const INSET_PX = 120;
const UNAWARE = "#dfe7d6";

/** @param {CanvasRenderingContext2D} pen */
export function drawThreats(pen) {
  const threats = game.bodies
    .filter(({ creature, position }) => creature?.is_hostile && !shows(placeOf(position), 0))
    .map(({ creature, position }) => ({
      doing: creature?.doing ?? "",
      distanceM: apart(placeOf(position), camera.at),
      angle: Math.atan2(position[2] - camera.at[1], position[0] - camera.at[0]),
    }))
    .filter(({ distanceM }) => distanceM < RANGE_M)
    .toSorted((a, b) => a.distanceM - b.distanceM);
  const sectors = Map.groupBy(
    threats,
    ({ angle }) => (Math.round((angle / (2 * Math.PI)) * SECTORS) + SECTORS) % SECTORS,
  );
  const radius = Math.max(60, Math.min(innerWidth, innerHeight) / 2 - INSET_PX);
  for (const group of sectors.values()) {
    // One that has noticed something matters more than a nearer one that has not.
    const threat = group.find(({ doing }) => doing !== "idle") ?? group[0];
    if (!threat) continue;
    const [cos, sin] = [Math.cos(threat.angle), Math.sin(threat.angle)];
    /** @type {(outward: number, across: number) => [number, number]} */
    const at = (outward, across) => [
      innerWidth / 2 + (radius + outward) * cos - across * sin,
      innerHeight / 2 + (radius + outward) * sin + across * cos,
    ];
    const colour = SIGNS.get(threat.doing)?.[1] ?? UNAWARE;
    const arrow = [at(-7, -8), at(0, 0), at(-7, 8)];
    stroke(pen, "#10151ccc", 8, arrow);
    stroke(pen, colour, 5, arrow);
    const [x, y] = at(-22 - 18 * Math.abs(cos), 0);
    const count = group.length > 1 ? ` ×${group.length}` : "";
    caption(pen, `${Math.round(threat.distanceM)} m${count}`, colour, x, y + 4);
  }
}
