// The zones that the rules declare, such as safe zones. The map's own are painted into the ground.

import { query } from "./api.js";
import { effects, loadEffects } from "./effects.js";

/** @typedef {{name: string | null, kind: string, center: [x: number, z: number], radius_m: number}} Zone */

export class Zones {
  /** @type {Zone[]} */
  #all = [];

  async refresh() {
    /** @type {Zone[]} */
    const listed = (await query("zones", "zones")).zones;
    this.#all = listed.filter(({ name }) => name);
    // A reload that adds a zone may have added its effect too.
    if (this.#all.some(({ kind }) => !effects.has(kind))) await loadEffects();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./viewport.js").Viewport} view
   */
  draw(pen, view) {
    pen.save();
    Object.assign(pen, { lineWidth: 1.5, font: "600 12px system-ui", textAlign: "center" });
    for (const { name, kind, center, radius_m: radiusM } of this.#all) {
      const colour = effects.get(kind)?.colour ?? "#ffffff";
      const [left, top] = view.toScreen(...center);
      Object.assign(pen, { fillStyle: `${colour}30`, strokeStyle: colour });
      pen.beginPath();
      pen.arc(left, top, radiusM * view.scale, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
      pen.fillStyle = "#ffffff";
      pen.fillText(name ?? "", left, top - radiusM * view.scale - 5);
    }
    pen.restore();
  }
}
