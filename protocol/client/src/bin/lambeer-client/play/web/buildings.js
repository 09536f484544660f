// The map's solids, as floors, cover, walls and roofs.

import { camera, drawAt, shows } from "./camera.js";
import { mix } from "./land.js";
import { placeOf } from "./state.js";

/** @typedef {import("./land.js").Solid} Solid */

/** A solid whose underside is this high is a roof or a lintel. */
const HEADROOM_M = 1.7;
/** A lintel is thinner than this. It is not drawn, so that a doorway looks open. */
const LINTEL_M = 0.8;
/** A roof fades away when the player is this near, to show what is under it. */
const PEEK_M = 3;
/** A player who is this high up is on an upper floor, which is drawn as a floor this far around them. */
const STOREY_M = 2.2;
const SAME_BUILDING_M = 12;
const KERB_M = 0.5;
const COVER_M = 1.6;
/** How to draw the materials of the built-in island. Any other is coloured by its height. */
const MATERIALS = new Map([
  ["rock", "#76726e"],
  ["concrete", "#a3a8a9"],
  ["wood", "#8a6a44"],
]);
const EDGE = "#10151cb0";

/**
 * Draws what stands on the ground, and returns a function that draws the roofs.
 * @type {(pen: CanvasRenderingContext2D, land: import("./land.js").Land, viewer: import("./state.js").Point) => () => void}
 */
export function drawBuildings(pen, land, viewer) {
  /** Each with its opacity. @type {[Solid, number][]} */
  const roofs = [];
  /** Each with its height over the floor. @type {[Solid, number][]} */
  const standing = [];
  const aboveGroundM = viewer[1] - land.heightAt(viewer[0], viewer[2]);
  const upstairsM = aboveGroundM > STOREY_M ? aboveGroundM : 0;
  for (const solid of land.solids) {
    const { at, half, yaw } = solid;
    if (!shows(placeOf(at), half[0] + half[2])) continue;
    const x = viewer[0] - at[0];
    const z = viewer[2] - at[2];
    const sin = Math.sin(yaw);
    const cos = Math.cos(yaw);
    const awayM = Math.max(Math.abs(x * cos - z * sin) - half[0], Math.abs(x * sin + z * cos) - half[2]);
    const groundM = land.heightAt(at[0], at[2]) + (awayM < SAME_BUILDING_M ? upstairsM : 0);
    const floorM = Math.max(groundM, awayM < PEEK_M ? viewer[1] : -Infinity);
    if (at[1] - half[1] < floorM + HEADROOM_M) standing.push([solid, at[1] + half[1] - floorM]);
    else if (2 * Math.min(half[0], half[2]) > LINTEL_M) roofs.push([solid, mix(0, 0.55, awayM / PEEK_M)]);
  }

  /** @type {(solid: Solid, fill: string, edge: string) => void} */
  const box = ({ at, half: [x, , z], yaw }, fill, edge) =>
    drawAt(pen, placeOf(at), yaw, () => {
      Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: 1.5 / camera.pxPerM });
      pen.fillRect(-x, -z, 2 * x, 2 * z);
      pen.strokeRect(-x, -z, 2 * x, 2 * z);
    });
  for (const [roof] of roofs) box(roof, "#86704fd8", "transparent");
  for (const [solid, riseM] of standing)
    box(
      solid,
      MATERIALS.get(solid.material) ?? (riseM < KERB_M ? "#8a7a64" : riseM < COVER_M ? "#8d9394" : "#e2d3b8"),
      EDGE,
    );
  return () => {
    for (const [roof, opacity] of roofs) box(roof, `rgb(72 44 38 / ${opacity})`, "transparent");
  };
}
