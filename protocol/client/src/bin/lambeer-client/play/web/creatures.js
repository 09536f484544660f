// Creatures. Each is drawn from its species' hitboxes, seen from above, so a new species needs no picture.

import { camera, drawAt, toScreen } from "./camera.js";
import { blob, caption, stroke } from "./marks.js";
import { game, placeOf, radians } from "./state.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./state.js").Body} Body */

/** They are drawn larger than life, as players are. */
const SCALE = 1.4;
const OPEN = "#ffe14a";
/** A creature this much above or below the player is on another floor, if it is near. */
const STOREY_M = 2;
const SAME_BUILDING_M = 12;

/** The sign over a creature and its colour, by what it is doing. An idle one has none. */
export const SIGNS = new Map([
  ["investigating", ["?", "#ffd166"]],
  ["chasing", ["!", "#ff6b6b"]],
  ["attacking", ["!!", "#ff3b3b"]],
  ["fleeing", ["»", "#c4cfdd"]],
  ["charging", ["CHARGE", "#ff3b3b"]],
  ["screaming", ["SCREAM", "#e3c2ff"]],
  ["stunned", ["stunned", "#c4cfdd"]],
]);

/** Shows where a creature looks, or what it is about to do. @type {(pen: Pen, doing: string, now: number) => void} */
function drawIntent(pen, doing, now) {
  /** @type {(fill: string, radiusM: number, halfAngle: number) => void} */
  const fan = (fill, radiusM, halfAngle) => {
    pen.fillStyle = fill;
    pen.beginPath();
    pen.moveTo(0, 0);
    pen.arc(0, 0, radiusM, -Math.PI / 2 - halfAngle, -Math.PI / 2 + halfAngle);
    pen.fill();
  };
  if (doing === "idle" || doing === "investigating") fan("#ffffff20", 2.2, 1);
  if (doing === "attacking") fan("#ff3b3b70", 1.5, 0.7);
  if (doing === "charging") {
    pen.fillStyle = "#ff3b3b40";
    pen.fillRect(-1.1, -14, 2.2, 14);
  }
  if (doing !== "screaming") return;
  for (const phase of [0, 1 / 3, 2 / 3]) {
    const age = (now / 900 + phase) % 1;
    Object.assign(pen, { strokeStyle: `rgb(227 194 255 / ${1 - age})`, lineWidth: 0.12 });
    pen.beginPath();
    pen.arc(0, 0, 0.6 + 4 * age, 0, 2 * Math.PI);
    pen.stroke();
  }
}

/** @type {(pen: Pen, body: Body, viewer: import("./state.js").Point, now: number) => void} */
export function drawCreature(pen, { position, yaw, blood, distance_m: distanceM, creature }, viewer, now) {
  const species = creature && game.rules.species[creature.species];
  if (!species) return;
  drawAt(pen, placeOf(position), radians(yaw), () => {
    if (distanceM < SAME_BUILDING_M && Math.abs(position[1] - viewer[1]) > STOREY_M) pen.globalAlpha = 0.45;
    drawIntent(pen, creature.doing, now);
    pen.scale(SCALE, SCALE);
    /** An open weak point goes on top, and the rest from the ground up. @param {import("./state.js").Hitbox} box */
    const layer = (box) =>
      box.zone === creature.weak_point ? 100 : Math.max(box.from[1], box.to[1]) + box.radius_m;
    for (const box of species.hitboxes.toSorted((a, b) => layer(a) - layer(b))) {
      const isOpen = box.zone === creature.weak_point;
      const width = 2 * box.radius_m * (isOpen ? 1.3 + 0.2 * Math.sin(now / 80) : 1);
      // A line of no length would not be drawn.
      /** @type {[number, number][]} */
      const line = [placeOf(box.from), [box.to[0], box.to[2] + 0.001]];
      stroke(pen, "#10151ccc", width + 0.06, line);
      stroke(pen, isOpen ? OPEN : species.colour, width, line);
      if (box.part === "head" && !isOpen) stroke(pen, "#ffffff55", width, line);
    }
    if (blood) blob(pen, "#8c1d1d", 0.12, 0.05, 0.03 * (blood + 1));
  });
}

/** Says what a creature is doing. The one under the cursor is named too. @type {(pen: Pen, body: Body, isPointedAt: boolean) => void} */
export function drawSign(pen, { position, name, creature }, isPointedAt) {
  if (!creature) return;
  const [x, y] = toScreen(placeOf(position));
  const species = game.rules.species[creature.species];
  const reaches = (species?.hitboxes ?? []).flatMap((box) =>
    [box.from, box.to].map((end) => Math.hypot(end[0], end[2]) + box.radius_m),
  );
  const clear = Math.max(0.5, ...reaches) * SCALE * camera.pxPerM;
  const [sign = "", colour = ""] = SIGNS.get(creature.doing) ?? [];
  if (creature.weak_point) caption(pen, `${creature.weak_point} open`, OPEN, x, y - clear - 15);
  if (sign) caption(pen, sign, colour, x, y - clear - 2);
  if (!isPointedAt) return;
  caption(pen, `${name} · ${creature.doing}`, "#fff", x, y + clear + 10);
  caption(pen, species?.description ?? "", "#c4cfdd", x, y + clear + 23);
}
