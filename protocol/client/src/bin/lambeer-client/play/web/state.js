// What the client has said. The types are those of the client library's view model, which view.rs sends as JSON.

/** @typedef {[x: number, z: number]} Place */
/** @typedef {[x: number, y: number, z: number]} Point */
/** @typedef {[slot: string, kind: number][]} Outfit */
/** @typedef {[kind: number, count: number][]} Amounts */
/**
 * @typedef {{key: string, value: unknown, text: string | null}} Field
 * @typedef {{id: string, label: string, is_default: boolean, refusal: string | null}} Verb
 * @typedef {{female: boolean, hair: number, skin: number, eyes: number}} Appearance
 * @typedef {{choices: {hair: number, skin: number, eyes: number}, is_first: boolean}} Style
 * @typedef {{id: number, name: string, online: boolean}} Person
 * @typedef {{label: string, position: Point, colour: string, body?: number}} Marker
 * @typedef {{stage: number, is_dry: boolean, colour: string | null}} Crop
 * @typedef {{id: number, position: Point, yaw: number, stance: string, aim: string, is_alive: boolean,
 *   death: {text: string} | null, outfit: Outfit, appearance: Appearance, activities: string[],
 *   progress: {label: string, percent: number} | null, hindrance: string | null,
 *   viewpoint: [thing: number, position: Point] | null, fields: Field[], verbs: Verb[]}} Player
 * @typedef {{id: number, name: string, position: Point, yaw: number, stance: string, aim: string,
 *   is_alive: boolean, blood: number, outfit: Outfit, appearance: Appearance, fields: Field[],
 *   verbs: Verb[], distance_m: number,
 *   creature: {species: string, is_hostile: boolean, doing: string, weak_point: string | null} | null}} Body
 * @typedef {{zone: string, part: string, from: Point, to: Point, radius_m: number}} Hitbox
 * @typedef {{description: string, colour: string, hitboxes: Hitbox[]}} Species
 * @typedef {{id: number, kind: string, label: string, description: string, shape: string, size_m: Point,
 *   colour: string, position: Point, yaw: number, distance_m: number, is_in_reach: boolean,
 *   item: {kind: number} | null, vehicle: {seats: Point[]} | null, fields: Field[], verbs: Verb[]}} Thing
 * @typedef {{id: string, category: string, severity: number, label: string, icon: string, colour: string,
 *   description: string, consequence: string, remedy: string, screen_dim: number}} Effect
 * @typedef {{id: number, kind: number, label: string, count: number, place: string, within: number | null, is_loaded: boolean,
 *   weight_kg: number, blood: number, wetness: number, fields: Field[], verbs: Verb[]}} Item
 * @typedef {{label: string, description: string, size: number, is_two_handed: boolean, worn: string | null,
 *   tag: string, compartments: {name: string, room: number, takes: string}[],
 *   weapon: {is_firearm: boolean} | null}} Kind
 * @typedef {{id: string, label: string, fits: string, boxes: [Point, Point][]}} PieceKind
 * @typedef {{label: string, colour: string, health: number, cost: [kind: number, count: number]}} Grade
 * @typedef {{structure: number, slot: number, kind: string, grade: number, storey: number, position: Point,
 *   yaw: number, health: number, is_open: boolean}} Piece
 * @typedef {{id: number, floor_y: number, pieces: Piece[]}} Structure
 * @typedef {{piece: Piece, refusal: {text: string} | null}} Preview
 * @typedef {{label: string, inputs: Amounts, seconds: number, verb: Verb | null}} Recipe
 * @typedef {{id: string, label: string, doing: string, in_panel: boolean, exclusive: boolean, travels: boolean,
 *   unavailable_during: string[]}} Activity
 * @typedef {{
 *   chat: {from: string, text: string},
 *   notice: {text: string},
 *   failed: {text: string},
 *   refused: {reason: string, text: string, action: string},
 *   "core.deed/1": {actor: number, outcome: string},
 *   "core.sound/1": {kind: string, position: Point, within_m: number},
 *   "combat.impact/1": {position: Point, flesh: boolean},
 *   "building.blast/1": {position: Point, radius_m: number},
 *   "activity.readout/1": {knowledge: number, values: [string, number][]},
 *   "activity.overlay/1": {layer: string, origin: Place, cell_m: number, side: number, values: (number | null)[]},
 *   "activity.planned/1": {to: Place, reachable: boolean, steps: Place[], distance_m: number, seconds: number,
 *     hunger: number, thirst: number, energy: number, effects: string[]},
 * }} Events
 */

export const game = {
  me: /** @type {Player | null} */ (null),
  bodies: /** @type {Body[]} */ ([]),
  things: /** @type {Thing[]} */ ([]),
  stats: /** @type {Record<string, number | null>} */ ({}),
  effects: /** @type {Effect[]} */ ([]),
  inventory: {
    carried: /** @type {Item[]} */ ([]),
    loot: /** @type {Item[]} */ ([]),
    looting: /** @type {number | null} */ (null),
    weight_kg: 0,
    fields: /** @type {Field[]} */ ([]),
  },
  recipes: /** @type {Recipe[]} */ ([]),
  world: { is_paused: false, fields: /** @type {Field[]} */ ([]) },
  pieces: { kinds: /** @type {PieceKind[]} */ ([]), grades: /** @type {Grade[]} */ ([]) },
  building: {
    is_on: false,
    preview: /** @type {Preview | null} */ (null),
    pointed: /** @type {Piece | null} */ (null),
  },
  structure_news: { changed: /** @type {Structure[]} */ ([]), gone: /** @type {number[]} */ ([]) },
  panel: /** @type {{title: string, lines: string[], buttons: {label: string}[]} | null} */ (null),
  has_current_verbs: false,
  rules: {
    kinds: /** @type {Kind[]} */ ([]),
    species: /** @type {Record<string, Species>} */ ({}),
    activities: /** @type {Activity[]} */ ([]),
    layers: /** @type {string[]} */ ([]),
    is_described: true,
    zones: /** @type {{label: string, colour: string | null, center: Place, radius_m: number}[]} */ ([]),
    effect_labels: /** @type {Record<string, string>} */ ({}),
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

/** @param {number} degrees */
export const radians = (degrees) => (degrees * Math.PI) / 180;

/** Returns what a player reads of some fields. @param {Field[]} fields */
export const notesOf = (fields) => fields.flatMap(({ text }) => text ?? []);

/** @type {(fields: Field[], key: string) => unknown} */
export const valueOf = (fields, key) => fields.find((field) => field.key === key)?.value;

/** Returns the value of one of the player's own fields. @type {(key: string) => unknown} */
export const mine = (key) => valueOf(game.me?.fields ?? [], key);
