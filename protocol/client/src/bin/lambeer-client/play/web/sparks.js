// Shots, swings, impacts and rain. Whoever caused one, it is drawn the same: there is no hit marker.

import { drawAt } from "./camera.js";
import { noise } from "./land.js";
import { blob, stroke } from "./marks.js";
import { game, on, placeOf, radians, valueOf } from "./state.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {{at: import("./state.js").Point, yaw: number, lastsMs: number, draw: (pen: Pen, age: number) => void}} Spark */

const MAX_SPARKS = 200;
const MAX_DROPS = 260;

/** @type {(Spark & {born: number})[]} */
let sparks = [];

/** @param {Spark} spark */
const add = (spark) => (sparks = [...sparks.slice(1 - MAX_SPARKS), { ...spark, born: performance.now() }]);

/** @type {Spark["draw"]} */
function shot(pen, age) {
  stroke(pen, "#ffe9a8", 0.07, [
    [0.15, -1 - 2 * age],
    [0.1, -2.5 - 2 * age],
  ]);
  stroke(pen, "#ffc24a", 0.3 * (1 - age), [
    [0.2, -0.95],
    [0.2, -1.3],
  ]);
}

/** @type {Spark["draw"]} */
function swing(pen, age) {
  Object.assign(pen, { strokeStyle: "#fff", lineWidth: 0.1 });
  pen.beginPath();
  pen.arc(0, 0, 1.2, -0.6 - 2 * age, -0.6 - age);
  pen.stroke();
}

on("core.deed/1", ({ actor, outcome }) => {
  const body = [game.me, ...game.bodies].find((body) => body?.id === actor);
  if (!body) return;
  if (outcome === "shot") add({ at: body.position, yaw: radians(body.yaw), lastsMs: 180, draw: shot });
  if (outcome === "swing" || outcome === "throw")
    add({ at: body.position, yaw: radians(body.yaw), lastsMs: 350, draw: swing });
});

on("combat.impact/1", ({ position: at, flesh }) => {
  /** @type {Spark["draw"]} */
  const draw = (pen, age) => {
    for (let speck = 0; speck < 6; speck++) {
      pen.rotate(0.6 + noise(speck, 1));
      stroke(pen, flesh ? "#a11d1d" : "#ddd3bf", 0.08, [
        [0, 0.1 + 0.3 * age],
        [0, 0.15 + 0.4 * age],
      ]);
    }
  };
  add({ at, yaw: Math.random() * 7, lastsMs: 450, draw });
});

on("building.blast/1", ({ position: at, radius_m: radiusM }) =>
  add({ at, yaw: 0, lastsMs: 700, draw: (pen, age) => blob(pen, "#ffb347", 0, 0, radiusM * Math.sqrt(age)) }),
);

/** @type {(pen: Pen, now: number) => void} */
export function drawSparks(pen, now) {
  sparks = sparks.filter(({ born, lastsMs }) => now - born < lastsMs);
  for (const { at, yaw, born, lastsMs, draw } of sparks) {
    const age = Math.max(0, now - born) / lastsMs;
    drawAt(pen, placeOf(at), yaw, () => draw(Object.assign(pen, { globalAlpha: 1 - age * age }), age));
  }
}

/** @type {(pen: Pen, now: number) => void} */
export function drawRain(pen, now) {
  const rain = Number(valueOf(game.world.fields, "rain") ?? 0) / 100;
  if (!rain) return;
  Object.assign(pen, {
    fillStyle: `rgb(22 34 54 / ${0.25 * rain})`,
    strokeStyle: "#cfe2f560",
    lineWidth: 1,
  });
  pen.fillRect(0, 0, innerWidth, innerHeight);
  pen.beginPath();
  for (let drop = 0; drop < MAX_DROPS * rain; drop++) {
    const life = now / 500 + noise(drop, 0);
    const fall = Math.floor(life);
    const fallen = (life % 1) * 160;
    const x = noise(drop, 2 * fall) * innerWidth - fallen / 4;
    const y = noise(drop, 2 * fall + 1) * innerHeight + fallen - 80;
    pen.moveTo(x, y);
    pen.lineTo(x - 4, y + 16);
  }
  pen.stroke();
}
