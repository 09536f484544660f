// The view from above, drawn every frame.

import { shown } from "./activities.js";
import { drawGhost } from "./build.js";
import { drawBuildings } from "./buildings.js";
import { camera, drawAt, follow, shows, toScreen } from "./camera.js";
import { drawCreature, drawSign } from "./creatures.js";
import { byId, find, freshPen, make, setChildren } from "./dom.js";
import { drawBody, drawName } from "./figures.js";
import { drawGround } from "./land.js";
import { drawMarkersInScene } from "./markers.js";
import { blob, caption, route, stroke } from "./marks.js";
import { drawNight } from "./night.js";
import { drawSounds } from "./sounds.js";
import { drawRain, drawSparks } from "./sparks.js";
import { apart, game, notesOf, placeOf, radians } from "./state.js";
import { drawStructures, isOnAnotherStorey } from "./structures.js";
import { nearest, underCursor, usable } from "./targets.js";
import { drawThing, isVisible } from "./things.js";
import { drawThreats } from "./threats.js";
import { mySeat } from "./vehicles.js";
import { drawZones } from "./zones.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {import("./state.js").Point} Point */
/** @typedef {import("./state.js").Thing} Thing */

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

/** Where each body, each vehicle and the viewpoint was last drawn. @type {Map<number | string, Point>} */
let drawn = new Map();
let drawnAt = 0;
/** The thing that the player is seeing through, as it was when it was last in their body's range. @type {Thing | undefined} */
let seenThrough;

/** @param {import("./land.js").Land} land */
export function startScene(land) {
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    if (game.me) draw(freshPen(canvas).pen, land, game.me, now);
  });
}

/** @type {(pen: Pen, land: import("./land.js").Land, self: import("./state.js").Player, now: number) => void} */
function draw(pen, land, self, now) {
  const ease = easing(now);
  const isAsleep = game.effects.some(({ id }) => id === "sleeping");
  const fields = isAsleep ? [{ key: "asleep", value: true, text: null }] : [];
  const me = {
    ...self,
    name: "",
    blood: 0,
    fields,
    distance_m: 0,
    creature: null,
    position: ease(self.id, self.position),
  };
  const viewpoint = self.viewpoint && ease("viewpoint", self.viewpoint[1]);
  follow(placeOf(viewpoint ?? me.position), viewpoint !== null || mySeat() !== undefined);
  /** @type {(at: Point, marginM: number) => boolean} */
  const isShown = (at, marginM) => shows(placeOf(at), marginM) && !isOnAnotherStorey(at, me.position);
  const others = game.bodies
    .filter((body) => body.is_alive && isShown(body.position, 3))
    .map((body) => ({ ...body, position: ease(body.id, body.position) }));
  seenThrough = game.things.find(({ id }) => id === self.viewpoint?.[0]) ?? seenThrough;
  const things = game.things
    .filter((thing) => isShown(thing.position, 2 + thing.size_m[2] / 2))
    .filter((thing) => isVisible(thing) && thing.id !== self.viewpoint?.[0])
    // A vehicle trails just as its riders do, or they would sit behind their seats.
    .map((thing) =>
      thing.vehicle ? { ...thing, position: ease(`vehicle ${thing.id}`, thing.position) } : thing,
    );

  drawGround(pen, land);
  drawZones(pen, toScreen, camera.pxPerM);
  drawOverlay(pen);
  const drawRoofs = drawBuildings(pen, land, me.position);
  const drawBuiltRoofs = drawStructures(pen, me.position);
  route(pen, shown.route.map(toScreen));
  /** @param {Thing} thing */
  const layerOf = ({ item, vehicle }) => (vehicle ? 2 : item ? 1 : 0);
  for (const thing of things.toSorted((a, b) => layerOf(a) - layerOf(b) || a.id - b.id))
    drawThing(pen, thing, now);
  for (const body of others)
    if (body.creature) drawCreature(pen, body, me.position, now);
    else drawBody(pen, body, false);
  drawRoofs();
  drawBuiltRoofs();
  const sightM = SIGHT_M.get(me.aim);
  if (sightM)
    drawAt(pen, placeOf(me.position), radians(me.yaw), () =>
      stroke(pen, "#ffffff50", 0.04, [
        [0.15, -1],
        [0.15, -sightM],
      ]),
    );
  if (me.is_alive) drawBody(pen, isAsleep ? inBed(me) : me, true);
  if (viewpoint && seenThrough) drawThing(pen, { ...seenThrough, position: viewpoint, yaw: me.yaw }, now);
  // A page that was opened while the thing was out of range has never been told what it is.
  else if (viewpoint) drawAt(pen, placeOf(viewpoint), 0, () => blob(pen, "#eef0f2", 0, 0, 0.4));
  drawNight(pen, viewpoint ?? me.position, things);
  drawSparks(pen, now);
  drawRain(pen, now);
  const pointed = underCursor(others);
  for (const body of others)
    if (body.creature) drawSign(pen, body, body === pointed);
    else drawName(pen, body);
  drawGhost(pen);
  drawCaptions(pen, things);
  drawThreats(pen);
  drawSounds(pen, now);
  drawMarkersInScene(pen, others);
  showPrompt(pen);
}

/**
 * Starts a frame, and returns a function that says where to draw something that is on its way to a place.
 * @type {(now: number) => (id: number | string, to: Point) => Point}
 */
function easing(now) {
  const before = drawn;
  const kept = Math.exp((drawnAt - now) / EASE_MS);
  drawn = new Map();
  drawnAt = now;
  return (id, to) => {
    const from = before.get(id) ?? to;
    const left = apart(placeOf(from), placeOf(to)) > JUMP_M ? 0 : kept;
    /** @type {Point} */
    const at = [to[0] + (from[0] - to[0]) * left, to[1], to[2] + (from[2] - to[2]) * left];
    drawn.set(id, at);
    return at;
  };
}

/** The server leaves a sleeper standing by the bed, and they look better in it. @param {import("./state.js").Body} body */
function inBed(body) {
  const bed = nearest(
    game.things.filter(({ kind }) => kind === "bed"),
    placeOf(body.position),
  );
  if (!bed) return body;
  const [x, y, z] = bed.position;
  /** @type {Point} */
  const pillow = [x - 0.6 * Math.sin(radians(bed.yaw)), y, z - 0.6 * Math.cos(radians(bed.yaw))];
  return { ...body, position: pillow, yaw: bed.yaw, outfit: [] };
}

/** Names the thing under the cursor, and the loot that is near. @type {(pen: Pen, things: Thing[]) => void} */
function drawCaptions(pen, things) {
  const pointed = underCursor(things);
  for (const thing of things) {
    if (thing !== pointed && !(thing.item && thing.distance_m < NAMED_M)) continue;
    const [x, y] = toScreen(placeOf(thing.position));
    const name = [thing.label, ...notesOf(thing.fields)].join(" · ");
    caption(pen, name, thing === pointed ? "#fff" : "#e8e2d0", x, y - 0.45 * camera.pxPerM - 2);
  }
}

/** Says what the use key would do, or why it would do nothing. @param {Pen} pen */
function showPrompt(pen) {
  const { subject, verb } = usable() ?? {};
  if (!subject) return setChildren(byId("prompt"), []);
  if (verb && !mySeat()) {
    Object.assign(pen, { strokeStyle: "#f2b544", lineWidth: 1.5 });
    pen.beginPath();
    pen.arc(...toScreen(placeOf(subject.position)), 0.55 * camera.pxPerM, 0, 2 * Math.PI);
    pen.stroke();
  }
  const lock = subject.verbs.find(({ id, refusal }) => id === "set_code" && !refusal);
  const lockKey = lock ? [" · ", make("kbd", "", "L"), lock.label] : [];
  const hasCargo = subject.verbs.some(({ id, refusal }) => id === "open_cargo" && !refusal);
  const cargoKey = hasCargo ? [" · ", make("kbd", "", "Tab"), "Cargo, fuel and seats"] : [];
  const hint =
    mySeat()?.number === 0 ? "W drives, S brakes and reverses, and A and D steer." : subject.description;
  const lines = verb
    ? [make("kbd", "", "E"), verb.label, ...cargoKey, ...lockKey, make("small", "", hint)]
    : [subject.label, make("small", "why", subject.verbs.findLast((one) => one.is_default)?.refusal ?? "")];
  setChildren(byId("prompt"), [make("p", "", ...lines)]);
}

/** Shades each known cell, from violet for the least in the overlay to yellow for the most. @param {Pen} pen */
function drawOverlay(pen) {
  if (!shown.overlay) return;
  const { origin, cell_m: cellM, side, values } = shown.overlay;
  const known = values.filter((value) => value !== null);
  const least = Math.min(0, ...known);
  const most = Math.max(1, ...known);
  values.forEach((value, at) => {
    /** @type {import("./state.js").Place} */
    const corner = [origin[0] + (at % side) * cellM, origin[1] + Math.floor(at / side) * cellM];
    if (value === null || !shows(corner, cellM)) return;
    pen.fillStyle = `hsl(${270 - (220 * (value - least)) / (most - least)} 80% 50% / 0.38)`;
    pen.fillRect(...toScreen(corner), cellM * camera.pxPerM - 1, cellM * camera.pxPerM - 1);
  });
}
