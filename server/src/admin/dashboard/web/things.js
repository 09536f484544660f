// What stands on the map, drawn from the shape and colour that the server gives each kind.

import { query } from "./api.js";

/** @typedef {{kind: string, label: string, description: string, shape: string, size_m: number[], colour: string}} Kind */
/** @typedef {{id: number, kind: string, position: number[], yaw: number, notes: string[]}} Thing */
/** @typedef {import("./viewport.js").Viewport} Viewport */

/** Things are too small to tell apart at any lower scale. */
const SHOWN_FROM_PX_PER_M = 2;
/** The most that `things near` takes. */
const MAX_RADIUS_M = 250;
const LEAST_PX = 7;
const PICK_PX = 10;

export class Things {
  /** @type {Map<string, Kind>} */
  #kinds = new Map();
  /** @type {Thing[]} */
  #near = [];

  /**
   * Fetches the things in view.
   * @param {Viewport} view
   * @param {number} reachPx How far the view's corners are from its middle.
   */
  async refresh(view, reachPx) {
    if (view.scale < SHOWN_FROM_PX_PER_M) return;
    const radiusM = Math.min(MAX_RADIUS_M, Math.ceil(reachPx / view.scale));
    const place = `${Math.round(view.x)} ${Math.round(view.z)} ${radiusM}`;
    /** @type {[{kinds: Kind[]}, {things: Thing[]}]} */
    const [{ kinds }, { things }] = await Promise.all([
      query("things", "kinds"),
      query(`things near ${place}`, "things"),
    ]);
    this.#kinds = new Map(kinds.map((kind) => [kind.kind, kind]));
    // Vehicles are drawn apart, from their own kinds.
    this.#near = things.filter(({ kind }) => kind !== "vehicle");
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Viewport} view
   */
  draw(pen, view) {
    for (const { thing, kind, left, top } of this.#shown(view)) {
      const [width = 0, , length = 0] = kind.size_m.map((metres) => Math.max(LEAST_PX, metres * view.scale));
      pen.save();
      pen.translate(left, top);
      pen.rotate((-thing.yaw * Math.PI) / 180);
      Object.assign(pen, { fillStyle: kind.colour, strokeStyle: "#0b0f14", lineWidth: 1 });
      pen.beginPath();
      if (kind.shape === "round") pen.ellipse(0, 0, width / 2, length / 2, 0, 0, 2 * Math.PI);
      else pen.rect(-width / 2, -length / 2, width, length);
      pen.fill();
      pen.stroke();
      pen.restore();
    }
  }

  /**
   * Names and explains the thing under the pointer, if there is one.
   * @param {Viewport} view
   * @param {number} x
   * @param {number} y
   */
  describeAt(view, x, y) {
    const shown = this.#shown(view).map((one) => ({ ...one, px: Math.hypot(one.left - x, one.top - y) }));
    const [found] = shown.filter(({ px }) => px <= PICK_PX).sort((a, b) => a.px - b.px);
    if (!found) return undefined;
    const { thing, kind } = found;
    return [`${kind.label} ${thing.id}`, ...thing.notes, kind.description].filter(Boolean).join(" · ");
  }

  /** @param {Viewport} view */
  #shown(view) {
    return (view.scale < SHOWN_FROM_PX_PER_M ? [] : this.#near).flatMap((thing) => {
      const kind = this.#kinds.get(thing.kind);
      const [left, top] = view.toScreen(thing.position[0] ?? 0, thing.position[2] ?? 0);
      return kind ? [{ thing, kind, left, top }] : [];
    });
  }
}
