// Creatures on the map: a dot in its species' colour, which is faint while it is dormant and ringed while it hunts.

import { query } from "./api.js";
import { may } from "./rights.js";

/** @typedef {{id: string, label: string, colour: string, boss: boolean}} Species */
/** @typedef {[id: number, species: string, state: string, x: number, z: number]} Dot */
/** @typedef {{total: number, dots: Dot[]}} CreatureMap */
/** @typedef {import("./viewport.js").Viewport} Viewport */

const PICK_PX = 8;
const HUNTING = ["chasing", "attacking", "charging", "screaming"];

export class Creatures {
  /** @type {Map<string, Species>} */
  #species = new Map();
  /** @type {Dot[]} */
  #dots = [];

  async refresh() {
    // The module may be disabled.
    if (!may("creatures map")) return;
    /** @type {[{species: Species[]}, CreatureMap]} */
    const [{ species }, { dots }] = await Promise.all([
      query("species", "species"),
      query("creatures map", "dots"),
    ]);
    this.#species = new Map(species.map((one) => [one.id, one]));
    this.#dots = dots;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Viewport} view
   */
  draw(pen, view) {
    pen.save();
    Object.assign(pen, { font: "600 11px system-ui", textAlign: "center" });
    for (const [, id, state, x, z] of this.#dots) {
      const species = this.#species.get(id);
      const [left, top] = view.toScreen(x, z);
      if (!species || !view.shows(left, top, 20)) continue;
      const radiusPx = Math.max(2, 0.45 * view.scale) + (species.boss ? 3 : 0);
      const isHunting = HUNTING.includes(state);
      pen.globalAlpha = state === "dormant" && !species.boss ? 0.55 : 1;
      Object.assign(pen, {
        fillStyle: species.colour,
        strokeStyle: isHunting ? "#ff3b3b" : "#0b0f14",
        lineWidth: isHunting ? 2 : 1,
      });
      pen.beginPath();
      pen.arc(left, top, radiusPx, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
      if (!species.boss) continue;
      Object.assign(pen, { fillStyle: "#ffffff", strokeStyle: "#0b0f14", lineWidth: 3 });
      pen.strokeText(species.label, left, top - radiusPx - 4);
      pen.fillText(species.label, left, top - radiusPx - 4);
    }
    pen.restore();
  }

  /**
   * Names the creature under the pointer, if there is one, and says what it is doing.
   * @param {Viewport} view
   * @param {number} left
   * @param {number} top
   */
  describeAt(view, left, top) {
    const [x, z] = view.toWorld(left, top);
    const near = this.#dots.map((dot) => ({ dot, px: Math.hypot(dot[3] - x, dot[4] - z) * view.scale }));
    const [found] = near.filter(({ px }) => px <= PICK_PX).sort((a, b) => a.px - b.px);
    if (!found) return undefined;
    const [id, species, state] = found.dot;
    return `${this.#species.get(species)?.label ?? species} #${id} · ${state}`;
  }
}
