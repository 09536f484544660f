// Players on the map, gliding from each report to the next.

import { tone } from "./format.js";
import { PLAYERS_EVERY_MS } from "./world.js";

/** @typedef {import("./world.js").Player} Player */
/** @typedef {import("./viewport.js").Viewport} Viewport */

/** A longer move between two reports is a teleport or a respawn, and is not glided. */
const MAX_GLIDE_M = 20;
const PICK_PX = 14;
/** Everybody is named from this scale on, as far as there is room. */
const NAMED_FROM_PX_PER_M = 1.2;
const MAX_NAMES = 60;
const COLOURS = { good: "#6df0b4", warn: "#ffd166", bad: "#ff6b6b" };

export class Markers {
  /** @type {Map<number, {from: {x: number, z: number}, to: Player}>} */
  #glides = new Map();
  #since = 0;

  /** @param {Iterable<Player>} players */
  report(players) {
    const shown = new Map(this.now().map((player) => [player.id, player]));
    this.#glides = new Map();
    for (const to of players) {
      const from = shown.get(to.id) ?? to;
      this.#glides.set(to.id, {
        from: Math.hypot(to.x - from.x, to.z - from.z) > MAX_GLIDE_M ? to : from,
        to,
      });
    }
    this.#since = performance.now();
  }

  get isGliding() {
    const hasWayToGo = [...this.#glides.values()].some(({ from, to }) => from.x !== to.x || from.z !== to.z);
    return hasWayToGo && performance.now() - this.#since < PLAYERS_EVERY_MS;
  }

  /** @returns {Player[]} */
  now() {
    const left = Math.max(0, 1 - (performance.now() - this.#since) / PLAYERS_EVERY_MS);
    return [...this.#glides.values()].map(({ from, to }) => ({
      ...to,
      x: to.x + (from.x - to.x) * left,
      z: to.z + (from.z - to.z) * left,
    }));
  }

  /**
   * The id of the nearest player to a click, if any is near.
   * @param {Viewport} view
   * @param {number} left
   * @param {number} top
   */
  pick(view, left, top) {
    const [x, z] = view.toWorld(left, top);
    const near = this.now().map((player) => ({
      id: player.id,
      px: Math.hypot(player.x - x, player.z - z) * view.scale,
    }));
    return near.filter(({ px }) => px <= PICK_PX).sort((a, b) => a.px - b.px)[0]?.id;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Viewport} view
   * @param {number | undefined} selected
   */
  draw(pen, view, selected) {
    const shown = this.now().filter(({ x, z }) => view.shows(...view.toScreen(x, z), PICK_PX));
    const chosen = shown.filter(({ id }) => id === selected);
    const others = shown.filter(({ id }) => id !== selected);
    pen.lineJoin = "round";
    drawNames(pen, view, view.scale < NAMED_FROM_PX_PER_M ? chosen : [...chosen, ...others], selected);
    for (const player of [...others, ...chosen]) drawMarker(pen, view, player, player.id === selected);
    // Again, so that no marker covers it.
    drawNames(pen, view, chosen, selected);
  }
}

/**
 * Marks where the selected player was when they left.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} view
 * @param {{name?: string, position?: number[]}} player
 */
export function drawAbsent(pen, view, { name, position: [x = 0, , z = 0] = [] }) {
  Object.assign(pen, { strokeStyle: "#f2b544", lineWidth: 2 });
  pen.beginPath();
  pen.arc(...view.toScreen(x, z), 7, 0, 2 * Math.PI);
  pen.stroke();
  drawNames(pen, view, [{ id: 0, name: `${name} (offline)`, x, z }], 0);
}

/**
 * An arrowhead that points where the player faces, or a cross for the dead.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} view
 * @param {Player} player
 * @param {boolean} isSelected
 */
function drawMarker(pen, view, { x, z, yaw, health, alive }, isSelected) {
  pen.save();
  pen.translate(...view.toScreen(x, z));
  if (isSelected) {
    Object.assign(pen, { strokeStyle: "#f2b544", fillStyle: "#10151c80", lineWidth: 2 });
    pen.beginPath();
    pen.arc(0, 0, 11, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
  if (alive) pen.rotate((-yaw * Math.PI) / 180);
  Object.assign(pen, {
    strokeStyle: "#0b0f14",
    fillStyle: alive ? COLOURS[tone(health)] : "#c3cbd6",
    lineWidth: 2.5,
  });
  pen.stroke(alive ? ARROW : CROSS);
  pen.fill(alive ? ARROW : CROSS);
  pen.restore();
}

const ARROW = new Path2D("M0-6 4.5 5 0 2.5-4.5 5z");
const CROSS = new Path2D("M0-1 3-4 4-3 1 0 4 3 3 4 0 1-3 4-4 3-1 0-4-3-3-4z");

/**
 * Leaves out a name that would cover an earlier one.
 * @param {CanvasRenderingContext2D} pen
 * @param {Viewport} view
 * @param {Pick<Player, "id" | "name" | "x" | "z">[]} players
 * @param {number | undefined} selected
 */
function drawNames(pen, view, players, selected) {
  /** @type {{left: number, top: number, half: number}[]} */
  const taken = [];
  pen.textAlign = "center";
  for (const { id, name, x, z } of players.slice(0, MAX_NAMES)) {
    const [left, top] = view.toScreen(x, z);
    const half = pen.measureText(name).width / 2 + 5;
    if (
      taken.some((other) => Math.abs(other.left - left) < other.half + half && Math.abs(other.top - top) < 18)
    )
      continue;
    taken.push({ left, top, half });
    pen.fillStyle = id === selected ? "#f2b544" : "#0b0f14b0";
    pen.beginPath();
    pen.roundRect(left - half, top - 30, 2 * half, 16, 4);
    pen.fill();
    pen.fillStyle = id === selected ? "#10151c" : "#e4e9f0";
    pen.fillText(name, left, top - 18);
  }
}
