// What players have built. Close up it is drawn one storey at a time, and from further off under its roof.

import { camera, drawAt, shows } from "./camera.js";
import { mix } from "./land.js";
import { stroke } from "./marks.js";
import { apart, game, placeOf, radians, watch } from "./state.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./state.js").Piece} Piece */
/** @typedef {import("./state.js").Point} Point */
/** @typedef {import("./state.js").Structure} Structure */

const STOREY_M = 3;
const CELL_M = 3;
/** A roof fades away as the player comes this near a structure. */
const PEEK_M = 6;
/** A box whose underside is this high is a lintel. It is not drawn, so that a doorway looks open. */
const HEADROOM_M = 1.7;
/** How far an open door is swung. */
const SWUNG = radians(100);
const EDGE = "#10151cc0";

/** @type {Map<number, Structure>} */
const structures = new Map();

watch(["structure_news"], () => {
  for (const id of game.structure_news.gone) structures.delete(id);
  for (const structure of game.structure_news.changed) structures.set(structure.id, structure);
});

/** @param {Piece} piece */
export const kindOfPiece = (piece) => game.pieces.kinds.find(({ id }) => id === piece.kind);

/** @param {Piece} piece */
const isFloor = (piece) => ["ground", "ceiling"].includes(kindOfPiece(piece)?.fits ?? "");

/** Stairs belong to the upper storey for their last metre. @type {(structure: Structure, y: number) => number} */
const storeyAt = (structure, y) => Math.max(0, Math.floor((y - structure.floor_y + 1) / STOREY_M));

/** @type {(structure: Structure, at: Point) => number} */
const awayFrom = ({ pieces }, at) =>
  pieces.reduce((least, { position }) => Math.min(least, apart(placeOf(position), placeOf(at))), Infinity);

/** Returns the storey that is shown, counted from 1, while the player is in a structure. @param {Point} viewer */
export function storeyShown(viewer) {
  const around = [...structures.values()].find((structure) => awayFrom(structure, viewer) < CELL_M / 2 + 0.7);
  return around && storeyAt(around, viewer[1]) + 1;
}

/**
 * Returns whether something is on a storey that is not shown: a higher one, or one under a floor.
 * @type {(at: Point, viewer: Point) => boolean}
 */
export function isOnAnotherStorey(at, viewer) {
  if (Math.abs(at[1] - viewer[1]) < 1) return false;
  const [low, high] = [Math.min(at[1], viewer[1]), Math.max(at[1], viewer[1])];
  /** @param {Piece} piece */
  const parts = (piece) =>
    piece.position[1] > low + 1 &&
    piece.position[1] < high + 0.5 &&
    apart(placeOf(piece.position), placeOf(at)) < CELL_M * 0.72 &&
    piece.storey > 0 &&
    isFloor(piece);
  return [...structures.values()].some(({ pieces }) => pieces.some(parts));
}

/**
 * Draws a piece's boxes from above.
 * @type {(pen: Pen, piece: Piece, fill: (riseM: number) => string, edge: string) => void}
 */
export function drawPiece(pen, piece, fill, edge) {
  const kind = kindOfPiece(piece);
  drawAt(pen, placeOf(piece.position), radians(piece.yaw), () => {
    for (const [a, b] of kind?.boxes ?? []) {
      if (Math.min(a[1], b[1]) >= HEADROOM_M) continue;
      const [left, top] = [Math.min(a[0], b[0]), Math.min(a[2], b[2])];
      // A door is drawn thicker than it is, so that it shows in its wall.
      const [width, length] = [Math.abs(a[0] - b[0]), Math.abs(a[2] - b[2])];
      const extra = kind?.fits === "doorway" ? 0.04 : 0;
      if (piece.is_open) {
        pen.translate(left, 0);
        pen.rotate(SWUNG);
        pen.translate(-left, 0);
      }
      Object.assign(pen, {
        fillStyle: fill(Math.max(a[1], b[1])),
        strokeStyle: edge,
        lineWidth: 1.2 / camera.pxPerM,
      });
      pen.fillRect(left, top - extra, width, length + 2 * extra);
      pen.strokeRect(left, top - extra, width, length + 2 * extra);
    }
    if (kind?.fits === "cell")
      stroke(pen, edge, 0.08, [
        [0.5, -0.2],
        [0.8, -0.7],
        [1.1, -0.2],
      ]);
  });
}

/** @type {(piece: Piece, light: number, opacity?: number) => string} */
function colourOf(piece, light, opacity = 1) {
  const grade = game.pieces.grades[piece.grade];
  // Damage darkens a piece, and turns it red.
  const lost = 1 - Math.min(1, piece.health / (grade?.health ?? 1));
  const whole = (grade?.colour.match(/\w\w/g) ?? []).map((digits) => parseInt(digits, 16));
  const parts = whole.map((part, at) => mix(part, at ? 40 : 170, 0.7 * lost) * light);
  return `rgb(${parts.join(" ")} / ${opacity})`;
}

/**
 * Draws the player's storey of each structure over those below it, and returns a function that draws the roofs.
 * @type {(pen: Pen, viewer: Point) => () => void}
 */
export function drawStructures(pen, viewer) {
  /** Each with its opacity. @type {[Piece, number][]} */
  const roofs = [];
  for (const structure of structures.values()) {
    const pieces = structure.pieces.filter(({ position }) => shows(placeOf(position), CELL_M));
    if (pieces.length === 0) continue;
    const storey = storeyAt(structure, viewer[1]);
    const opacity = mix(0, 0.92, (awayFrom(structure, viewer) - PEEK_M) / PEEK_M);
    for (const piece of pieces) {
      if (piece.storey > storey) {
        if (isFloor(piece) && (opacity > 0 || piece.storey === storey + 1)) roofs.push([piece, opacity]);
        continue;
      }
      const light = (piece.storey < storey ? 0.55 : 1) * (kindOfPiece(piece)?.fits === "doorway" ? 0.72 : 1);
      // What is lower is darker, so that a floor, a sill, each step and a wall can be told apart.
      drawPiece(
        pen,
        piece,
        (riseM) => colourOf(piece, light * mix(0.62, 1.15, riseM / STOREY_M)),
        isFloor(piece) ? "#10151c50" : EDGE,
      );
    }
  }
  return () => {
    for (const [roof, opacity] of roofs) {
      if (opacity > 0)
        drawPiece(pen, roof, () => colourOf(roof, 0.8, opacity), `rgb(16 21 28 / ${opacity / 2})`);
      else if (game.building.is_on) drawCeilingMark(pen, roof);
    }
  };
}

/** A builder needs to know which cells have a roof, so each of those has a dashed square. @type {(pen: Pen, roof: Piece) => void} */
function drawCeilingMark(pen, roof) {
  drawAt(pen, placeOf(roof.position), radians(roof.yaw), () => {
    pen.setLineDash([0.15, 0.15]);
    Object.assign(pen, { strokeStyle: "#ffffff90", lineWidth: 0.04 });
    pen.strokeRect(-1.15, -1.15, 2.3, 2.3);
  });
}
