// Vehicles on the map, at any scale: a box in the colour of its kind, with a point at its front.

import { query } from "./api.js";
import { may } from "./rights.js";

/**
 * @typedef {{id: number, label: string, colour: string, size_m: number[], position: number[], yaw: number,
 *   fuel_litres: number, health: number, max_health: number, cargo_kg: number, riders: {name: string}[],
 *   away: boolean}} Vehicle
 */
/** @typedef {import("./viewport.js").Viewport} Viewport */

/** However far out the map is, it is drawn at least this long. */
const LEAST_PX = 14;

export class Vehicles {
  /** @type {Vehicle[]} */
  #inPlay = [];

  async refresh() {
    // The module may be disabled.
    if (!may("vehicles")) return;
    /** @type {{vehicles: Vehicle[]}} */
    const { vehicles } = await query("vehicles", "vehicles");
    this.#inPlay = vehicles.filter(({ away }) => !away);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Viewport} view
   */
  draw(pen, view) {
    for (const { vehicle, left, top, halfWidth, halfLength } of this.#placed(view)) {
      pen.save();
      pen.translate(left, top);
      pen.rotate((-vehicle.yaw * Math.PI) / 180);
      Object.assign(pen, { fillStyle: vehicle.colour, strokeStyle: "#ffffff", lineWidth: 1 });
      pen.beginPath();
      pen.moveTo(0, -halfLength);
      pen.lineTo(halfWidth, halfWidth - halfLength);
      pen.lineTo(halfWidth, halfLength);
      pen.lineTo(-halfWidth, halfLength);
      pen.lineTo(-halfWidth, halfWidth - halfLength);
      pen.closePath();
      pen.fill();
      pen.stroke();
      pen.restore();
    }
  }

  /**
   * Names the vehicle under the pointer, if there is one, and says what state it is in.
   * @param {Viewport} view
   * @param {number} x
   * @param {number} y
   */
  describeAt(view, x, y) {
    const found = this.#placed(view).find((one) => Math.hypot(one.left - x, one.top - y) <= one.halfLength);
    if (!found) return undefined;
    const { id, label, fuel_litres, health, max_health, cargo_kg, riders } = found.vehicle;
    return [
      `${label} ${id}`,
      `${Math.ceil(fuel_litres)} L`,
      `${Math.ceil(health)} of ${max_health} Health`,
      `${cargo_kg} kg of cargo`,
      ...riders.map(({ name }) => name),
    ].join(" · ");
  }

  /** @param {Viewport} view */
  #placed(view) {
    return this.#inPlay.map((vehicle) => {
      const [width = 1, , length = 1] = vehicle.size_m;
      const scale = Math.max(view.scale, LEAST_PX / length);
      const [left, top] = view.toScreen(vehicle.position[0] ?? 0, vehicle.position[2] ?? 0);
      return { vehicle, left, top, halfWidth: (width * scale) / 2, halfLength: (length * scale) / 2 };
    });
  }
}
