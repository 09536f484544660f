// The view from above, drawn every frame.

import { shown } from "./activities.js";
import { drawBuildings } from "./buildings.js";
import { camera, drawAt, follow, shows, toScreen } from "./camera.js";
import { byId, find, freshPen, make, setChildren } from "./dom.js";
import { drawBody, drawName } from "./figures.js";
import { title } from "./items.js";
import { drawGround } from "./land.js";
import { caption, route, stroke } from "./marks.js";
import { drawRain, drawSparks } from "./sparks.js";
import { apart, game, placeOf } from "./state.js";
import { nearest, underCursor, usable, useOf } from "./targets.js";
import { drawThing, isVisible } from "./things.js";
import { spelt } from "./words.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./state.js").Point} Point */

/** Places arrive in steps, and what is drawn trails them by about this long. */
const EASE_MS = 40;
/** A longer step is a teleport. */
const JUMP_M = 12;
/** The length of the line that shows where the player faces, by aim. */
const SIGHT_M = new Map([
  ["shoulder", 8],
  ["ads", 16],
]);

/** Loot this near is named. */
const NAMED_M = 4;

const canvas = find("scene", HTMLCanvasElement);

/** Where each body was last drawn. @type {Map<number | "bird", Point>} */
let drawn = new Map();
let drawnAt = 0;

/** @param {import("./land.js").Land} land */
export function startScene(land) {
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    if (game.me) draw(freshPen(canvas), land, game.me, now);
  });
}

/** @type {(pen: Pen, land: import("./land.js").Land, self: import("./state.js").Body, now: number) => void} */
function draw(pen, land, self, now) {
  const [before, share] = [drawn, 1 - Math.exp((drawnAt - now) / EASE_MS)];
  [drawn, drawnAt] = [new Map(), now];
  /** @type {(id: number | "bird", to: Point) => Point} */
  const ease = (id, to) => {
    const from = before.get(id) ?? to;
    const left = apart(placeOf(from), placeOf(to)) > JUMP_M ? 0 : 1 - share;
    /** @type {Point} */
    const at = [to[0] + (from[0] - to[0]) * left, to[1], to[2] + (from[2] - to[2]) * left];
    drawn.set(id, at);
    return at;
  };
  const me = { ...self, at: ease(self.id, self.at) };
  const bird = game.bird && ease("bird", game.bird);
  follow(placeOf(bird ?? me.at), bird !== null);
  const others = game.bodies
    .filter((body) => body.alive && shows(placeOf(body.at), 3))
    .map((body) => ({ ...body, at: ease(body.id, body.at) }));
  // The player's own bird may be out of the body's range, so it is drawn from its own reports.
  const isMine = (/** @type {import("./state.js").Thing} */ { kind, at }) =>
    bird && kind === "bird" && apart(placeOf(at), placeOf(bird)) < JUMP_M / 2;
  const things = game.things.filter(
    (thing) => shows(placeOf(thing.at), 2) && isVisible(thing) && !isMine(thing),
  );

  drawGround(pen, land);
  drawOverlay(pen);
  const drawRoofs = drawBuildings(pen, land, me.at);
  route(pen, shown.route.map(toScreen));
  for (const thing of things.toSorted((a, b) => Number(!!a.item) - Number(!!b.item)))
    drawThing(pen, thing, now);
  for (const body of others) drawBody(pen, body, false);
  drawRoofs();
  const sightM = SIGHT_M.get(me.aim);
  if (sightM)
    drawAt(pen, placeOf(me.at), me.yaw, () =>
      stroke(pen, "#ffffff50", 0.04, [
        [0.15, -1],
        [0.15, -sightM],
      ]),
    );
  if (me.alive) drawBody(pen, me.asleep ? inBed(me) : me, true);
  if (bird) drawThing(pen, { id: 0, kind: "bird", at: bird, yaw: me.yaw, lit: false, item: null }, now);
  drawSparks(pen, now);
  drawRain(pen, now);
  for (const body of others) drawName(pen, body);
  drawPrompts(pen, things);
}

/** The server leaves a sleeper standing by the bed. @param {import("./state.js").Body} body */
function inBed(body) {
  const bed = nearest(
    game.things.filter(({ kind }) => kind === "bed"),
    placeOf(body.at),
  );
  if (!bed) return body;
  const [x, y, z] = bed.at;
  /** @type {Point} */
  const pillow = [x - 0.6 * Math.sin(bed.yaw), y, z - 0.6 * Math.cos(bed.yaw)];
  return { ...body, at: pillow, yaw: bed.yaw, outfit: {} };
}

/** @type {(pen: Pen, things: import("./state.js").Thing[]) => void} */
function drawPrompts(pen, things) {
  const [pointed, near] = [underCursor(things), usable()];
  for (const thing of things) {
    const isNamed = thing.item && apart(placeOf(thing.at), camera.at) < NAMED_M;
    if (thing !== pointed && !isNamed) continue;
    const [x, y] = toScreen(placeOf(thing.at));
    const name = thing.item ? title(thing.item) : spelt(thing.kind);
    caption(pen, name, thing === pointed ? "#fff" : "#e8e2d0", x, y - 0.45 * camera.pxPerM - 2);
  }
  if (near) {
    Object.assign(pen, { strokeStyle: "#f2b544", lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(...toScreen(placeOf(near.at)), 0.55 * camera.pxPerM, 0, 2 * Math.PI);
    pen.stroke();
  }
  setChildren(byId("prompt"), near ? [make("span", "", make("kbd", "", "E"), useOf(near) ?? "")] : []);
}

/** Shades each known cell, from violet for the least in the overlay to yellow for the most. @param {Pen} pen */
function drawOverlay(pen) {
  if (!shown.overlay) return;
  const { origin, cellM, side, values } = shown.overlay;
  const known = values.filter((value) => value !== null);
  const [least, most] = [Math.min(0, ...known), Math.max(1, ...known)];
  values.forEach((value, at) => {
    /** @type {import("./state.js").Place} */
    const corner = [origin[0] + (at % side) * cellM, origin[1] + Math.floor(at / side) * cellM];
    if (value === null || !shows(corner, cellM)) return;
    pen.fillStyle = `hsl(${270 - (220 * (value - least)) / (most - least)} 80% 50% / 0.38)`;
    pen.fillRect(...toScreen(corner), cellM * camera.pxPerM - 1, cellM * camera.pxPerM - 1);
  });
}
