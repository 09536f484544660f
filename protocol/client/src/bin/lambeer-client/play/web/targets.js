// What the cursor is on, and what the use key would use.

import { camera, cursor } from "./camera.js";
import { inSlot, mainHand } from "./items.js";
import { apart, game, placeOf, radians } from "./state.js";
import { mySeat } from "./vehicles.js";
import { working } from "./verbs.js";

/** How near the cursor must be to count as on something. */
const SLACK_M = 0.6;
const SLACK_PX = 14;

/**
 * @template {{position: import("./state.js").Point}} T
 * @param {T[]} all
 * @param {import("./state.js").Place} place
 */
export const nearest = (all, place) =>
  all.toSorted((a, b) => apart(placeOf(a.position), place) - apart(placeOf(b.position), place))[0];

/**
 * @template {{position: import("./state.js").Point}} T
 * @param {T[]} all
 */
export function underCursor(all) {
  const place = cursor();
  const slackM = Math.max(SLACK_M, SLACK_PX / camera.pxPerM);
  return place
    ? nearest(
        all.filter(({ position }) => apart(placeOf(position), place) < slackM),
        place,
      )
    : undefined;
}

/** Lists the players and the things that have verbs, with the players first. */
export const subjects = () =>
  [
    ...game.bodies.map((body) => ({ ...body, label: body.name, description: "", target: { body: body.id } })),
    ...game.things.map((thing) => ({ ...thing, target: { thing: thing.id } })),
  ].filter(({ verbs }) => verbs.length > 0);

/** Returns the ground ahead, if the player holds something that could dig it. @param {import("./state.js").Player} me */
function soil({ position: [x, y, z], yaw }) {
  /** @type {import("./state.js").Point} */
  const position = [x - Math.sin(radians(yaw)), y, z - Math.cos(radians(yaw))];
  const tool = inSlot(`${mainHand()}_hand`);
  const verb = working(tool?.verbs ?? []).find(({ id }) => id === "dig");
  const subject = { label: "", description: "", position, verbs: [], target: { item: tool?.id ?? 0 } };
  return verb && { subject, verb };
}

/**
 * Returns what to prompt for, and the verb that the use key would do to it, if any would work.
 * A rider's vehicle comes first, then what is under the cursor, then the nearest that can be used, and then the ground.
 */
export function usable() {
  if (!game.me?.is_alive || game.me.viewpoint) return undefined;
  const near = subjects();
  const ridden = near.find(({ target }) => "thing" in target && target.thing === mySeat()?.vehicle);
  const subject = ridden ?? underCursor(near) ?? near.find(({ verbs }) => working(verbs).length > 0);
  if (subject) return { subject, verb: working(subject.verbs).find((verb) => verb.is_default) };
  return soil(game.me) ?? (near[0] && { subject: near[0], verb: undefined });
}
