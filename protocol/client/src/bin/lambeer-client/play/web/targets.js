// What the cursor is on, and what the use key would use.

import { camera, cursor } from "./camera.js";
import { apart, game, placeOf } from "./state.js";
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

/**
 * Returns the thing to prompt for, and the verb that the use key would do to it, if any would work.
 * The thing under the cursor comes first, and then the nearest that can be used.
 */
export function usable() {
  if (!game.me?.is_alive || game.me.viewpoint) return undefined;
  const near = game.things.filter((thing) => thing.verbs.length > 0);
  const thing = underCursor(near) ?? near.find(({ verbs }) => working(verbs).length > 0) ?? near[0];
  return thing && { thing, verb: working(thing.verbs).find((verb) => verb.is_default) };
}
