// What the cursor is on, and what the use key would use.

import { camera, cursor } from "./camera.js";
import { title } from "./items.js";
import { apart, game, placeOf } from "./state.js";

/** @typedef {import("./state.js").Thing} Thing */

/** The default rules' reach. It only decides when to prompt: the server judges. */
const REACH_M = 2;
/** How near the cursor must be to count as on something. */
const SLACK_M = 0.6;
const SLACK_PX = 14;

const USES = new Map([
  ["bed", "Sleep"],
  ["crate", "Search the crate"],
  ["corpse", "Search the corpse"],
  ["water", "Drink, and fill containers"],
  ["campfire", "Feed the fire"],
  ["bird", "Scout with the bird"],
]);

/**
 * @template {{at: import("./state.js").Point}} T
 * @param {T[]} all
 * @param {import("./state.js").Place} place
 */
export const nearest = (all, place) =>
  all.toSorted((a, b) => apart(placeOf(a.at), place) - apart(placeOf(b.at), place))[0];

/**
 * @template {{at: import("./state.js").Point}} T
 * @param {T[]} all
 */
export function underCursor(all) {
  const [place, slackM] = [cursor(), Math.max(SLACK_M, SLACK_PX / camera.pxPerM)];
  return place
    ? nearest(
        all.filter(({ at }) => apart(placeOf(at), place) < slackM),
        place,
      )
    : undefined;
}

/** Of the things in reach, the one under the cursor or else the nearest. */
export function usable() {
  const { me } = game;
  if (!me?.alive || game.bird) return undefined;
  /** @param {Thing} thing */
  const isNear = ({ at }) => Math.hypot(at[0] - me.at[0], at[1] - me.at[1], at[2] - me.at[2]) <= REACH_M;
  const near = game.things.filter((thing) => isNear(thing) && useOf(thing));
  return underCursor(near) ?? nearest(near, placeOf(me.at));
}

/** @param {Thing} thing */
export function useOf({ kind, item }) {
  if (kind === "bed" && game.me?.asleep) return "Get up";
  return USES.get(kind) ?? (item ? `Take ${title(item)}` : undefined);
}
