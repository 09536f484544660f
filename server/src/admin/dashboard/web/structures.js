// Structures on the map: the outline of each, which is red while it is being raided, and a ring for each claim.

import { query } from "./api.js";
import { may } from "./rights.js";

/** @typedef {[x: number, z: number]} Place */
/** @typedef {[id: number, owner: string, pieces: number, raidedAgoS: number | null, corners: Place[], post: Place | null]} Footprint */
/** @typedef {{outlines: Footprint[], claim_m: number}} StructureMap */
/** @typedef {import("./viewport.js").Viewport} Viewport */

const RAID_S = 600;
const PICK_PX = 6;
/** Owners are named from this scale on. */
const NAMED_FROM_PX_PER_M = 2.5;

/** @param {Place[]} corners @returns {Place} */
const middleOf = ([a = [0, 0], , c = a]) => [(a[0] + c[0]) / 2, (a[1] + c[1]) / 2];

export class Structures {
  /** @type {StructureMap} */
  #map = { outlines: [], claim_m: 0 };

  async refresh() {
    // The module may be disabled.
    if (may("structures map")) this.#map = await query("structures map", "outlines");
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Viewport} view
   */
  draw(pen, view) {
    pen.save();
    Object.assign(pen, { font: "600 11px system-ui", textAlign: "center", lineJoin: "round" });
    for (const [, owner, , raidedAgoS, corners, post] of this.#map.outlines) {
      const colour = raidedAgoS !== null && raidedAgoS < RAID_S ? "#ff5a4f" : "#f2b544";
      if (post) {
        Object.assign(pen, { strokeStyle: `${colour}80`, lineWidth: 1 });
        pen.beginPath();
        pen.arc(...view.toScreen(...post), this.#map.claim_m * view.scale, 0, 2 * Math.PI);
        pen.stroke();
      }
      const pixels = corners.map((corner) => view.toScreen(...corner));
      Object.assign(pen, { fillStyle: `${colour}70`, strokeStyle: colour, lineWidth: 2 });
      pen.beginPath();
      for (const pixel of pixels) pen.lineTo(...pixel);
      pen.closePath();
      pen.fill();
      pen.stroke();
      if (view.scale < NAMED_FROM_PX_PER_M) continue;
      const [left] = view.toScreen(...middleOf(corners));
      const top = Math.min(...pixels.map(([, down]) => down)) - 5;
      Object.assign(pen, { fillStyle: "#ffffff", strokeStyle: "#0b0f14", lineWidth: 3 });
      pen.strokeText(owner, left, top);
      pen.fillText(owner, left, top);
    }
    pen.restore();
  }

  /**
   * Names the structure under the pointer, if there is one.
   * @param {Viewport} view
   * @param {number} left
   * @param {number} top
   */
  describeAt(view, left, top) {
    const [x, z] = view.toWorld(left, top);
    const found = this.#map.outlines.find(([, , , , corners]) => {
      const [middleX, middleZ] = middleOf(corners);
      const [cornerX = 0, cornerZ = 0] = corners[0] ?? [];
      const radiusM = Math.hypot(cornerX - middleX, cornerZ - middleZ);
      return Math.hypot(x - middleX, z - middleZ) <= Math.max(radiusM, PICK_PX / view.scale);
    });
    if (!found) return undefined;
    const [id, owner, pieces, raidedAgoS] = found;
    const raid = raidedAgoS === null ? "" : ` · raided ${Math.floor(raidedAgoS / 60)} min ago`;
    return `Structure ${id} of ${owner} · ${pieces} pieces${raid}`;
  }
}
