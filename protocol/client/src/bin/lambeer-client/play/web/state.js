// What the client has said. The types mirror view.rs and events.rs.

/** @typedef {[x: number, z: number]} Place */
/** @typedef {[x: number, y: number, z: number]} Point */
/**
 * @typedef {{id: number, name: string, at: Point, yaw: number, stance: string, aim: string, alive: boolean,
 *   asleep: boolean, blood: number, outfit: Record<string, number>}} Body
 * @typedef {{id: number, kind: string, at: Point, yaw: number, lit: boolean,
 *   item: {id: number, kind: number, count: number} | null}} Thing
 * @typedef {{id: string, category: string, severity: number, label: string, icon: string, description: string,
 *   consequence: string, remedy: string, dim: number}} Effect
 * @typedef {{id: number, kind: number, count: number, place: string, within: number | null, loaded: boolean,
 *   blood: number, wetness: number, freshness: number | null,
 *   weapon: {condition: number, automatic: boolean, boltLocked: boolean} | null}} Item
 * @typedef {{id: string, label: string, size: number, stack: number, twoHanded: boolean, worn: string | null,
 *   tag: string, holds: [name: string, room: number, takes: string][], weapon: "firearm" | "melee" | null,
 *   attaches: boolean}} Kind
 * @typedef {[kind: number, count: number][]} Amounts
 * @typedef {{id: string, inputs: Amounts, outputs: Amounts, seconds: number, needsHeat: boolean}} Recipe
 * @typedef {{id: string, label: string, doing: string, in_panel: boolean, exclusive: boolean, travels: boolean,
 *   unavailable_during: string[]}} Activity
 * @typedef {{
 *   chat: {from: string, text: string},
 *   notice: {text: string},
 *   refused: {reason: string},
 *   deed: {actor: number, outcome: string, kind: number},
 *   impact: {at: Point, flesh: boolean},
 *   checked: {rounds: number, chambered: boolean},
 *   activity: {turn: string, label: string, reason: string},
 *   searched: {kind: number, count: number},
 *   readout: {at: Place, knowledge: number, values: [string, number][]},
 *   overlay: {layer: string, origin: Place, cellM: number, side: number, values: (number | null)[]},
 *   plan: {to: Place, reachable: boolean, steps: Place[], distanceM: number, seconds: number,
 *     costs: [string, number][], effects: string[]},
 * }} Events
 */

export const game = {
  me: /** @type {Body | null} */ (null),
  bodies: /** @type {Body[]} */ ([]),
  things: /** @type {Thing[]} */ ([]),
  stats: /** @type {Record<string, number | null>} */ ({}),
  effects: /** @type {Effect[]} */ ([]),
  inventory: {
    carried: /** @type {Item[]} */ ([]),
    loot: /** @type {Item[]} */ ([]),
    looting: /** @type {number | null} */ (null),
    handling: 0,
    kg: 0,
  },
  doing: /** @type {string[]} */ ([]),
  bird: /** @type {Point | null} */ (null),
  rain: 0,
  rules: {
    kinds: /** @type {Kind[]} */ ([]),
    recipes: /** @type {Recipe[]} */ ([]),
    activities: /** @type {Activity[]} */ ([]),
    layers: /** @type {string[]} */ ([]),
  },
};

/** @type {[(keyof typeof game)[], () => void][]} */
const watchers = [];
const events = new EventTarget();

/** @type {(parts: (keyof typeof game)[], show: () => void) => void} */
export const watch = (parts, show) => void watchers.push([parts, show]);

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(event: Events[Name]) => void} hear
 */
export function on(name, hear) {
  events.addEventListener(name, (event) => hear(/** @type {CustomEvent} */ (event).detail));
}

/** @param {{changed: Partial<typeof game>, events: {is: string}[]}} news */
export function apply(news) {
  Object.assign(game, news.changed);
  for (const [parts, show] of watchers) if (parts.some((part) => part in news.changed)) show();
  for (const detail of news.events) events.dispatchEvent(new CustomEvent(detail.is, { detail }));
}

/** @type {(point: Point) => Place} */
export const placeOf = ([x, , z]) => [x, z];

/** @type {(a: Place, b: Place) => number} */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
