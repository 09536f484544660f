// What the player hears and does not see. The server gives only a kind and a rough place, so a sound is drawn as a
// ripple that wide. One that is off the screen is an arc toward it.

import { camera, shows, toScreen } from "./camera.js";
import { caption } from "./marks.js";
import { apart, on, placeOf } from "./state.js";

/** @typedef {{kind: string, place: import("./state.js").Place, withinM: number, born: number}} Sound */

const LASTS_MS = 1400;
const MAX_SOUNDS = 12;
/** The arcs lie on a circle this share of the window from its middle. */
const RING = 0.36;
const LOUD = new Set(["shot", "scream"]);

/** @type {Sound[]} */
let sounds = [];

on("core.sound/1", ({ kind, position, within_m: withinM }) => {
  const place = placeOf(position);
  // A burst from one place is one sound, or its captions would pile up.
  const others = sounds.filter((sound) => sound.kind !== kind || apart(sound.place, place) > 0);
  sounds = [...others.slice(1 - MAX_SOUNDS), { kind, place, withinM, born: performance.now() }];
});

/** @type {(pen: CanvasRenderingContext2D, now: number) => void} */
export function drawSounds(pen, now) {
  sounds = sounds.filter(({ born }) => now - born < LASTS_MS);
  /** @type {Map<string, number>} */
  const captionsAt = new Map();
  for (const { kind, place, withinM, born } of sounds) {
    const age = Math.max(0, now - born) / LASTS_MS;
    const colour = LOUD.has(kind) ? "#ffc24a" : "#e6edf3";
    const label = kind.replaceAll("_", " ");
    const row = captionsAt.get(String(place)) ?? 0;
    captionsAt.set(String(place), row + 1);
    pen.save();
    Object.assign(pen, { globalAlpha: 1 - age * age, strokeStyle: colour, lineWidth: 3 });
    pen.beginPath();
    if (shows(place, -1)) {
      const [x, y] = toScreen(place);
      pen.setLineDash([8, 8]);
      pen.arc(x, y, withinM * camera.pxPerM * (0.6 + 0.4 * age), 0, 2 * Math.PI);
      pen.stroke();
      pen.setLineDash([]);
      caption(pen, label, colour, x, y + 4 + 15 * row);
    } else {
      const angle = Math.atan2(place[1] - camera.at[1], place[0] - camera.at[0]);
      const radius = RING * Math.min(innerWidth, innerHeight);
      pen.arc(innerWidth / 2, innerHeight / 2, radius + 10 * age, angle - 0.15, angle + 0.15);
      pen.stroke();
      const x = innerWidth / 2 + (radius - 24 - 40 * Math.abs(Math.cos(angle))) * Math.cos(angle);
      const y = innerHeight / 2 + (radius - 24) * Math.sin(angle);
      const roughM = Math.max(10, Math.round(apart(place, camera.at) / 10) * 10);
      caption(pen, `${label} · about ${roughM} m`, colour, x, y + 4 + 15 * row);
    }
    pen.restore();
  }
}
