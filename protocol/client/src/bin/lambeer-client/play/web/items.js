// What can be said of an item, and done with it.

import { game } from "./state.js";

/** @typedef {import("./state.js").Item} Item */
/** @typedef {import("./link.js").Action} Action */
/** @typedef {[label: string, action: Action]} Choice */

export const HANDS = ["left_hand", "right_hand"];
export const QUICK = ["quick1", "quick2", "quick3", "quick4"];
export const BACK = ["back1", "back2"];

/** The catalogue does not say which kinds can be set down. */
const PLACEABLE = ["Item.Bed", "Item.Campfire"];

/** @type {import("./state.js").Kind} */
const INERT = {
  id: "",
  label: "Unknown item",
  size: 1,
  stack: 1,
  twoHanded: false,
  worn: null,
  tag: "",
  holds: [],
  weapon: null,
  attaches: false,
};

/** @param {{kind: number}} item */
export const kindOf = ({ kind }) => game.rules.kinds[kind] ?? INERT;

/** @param {string} slot */
export const inSlot = (slot) =>
  game.inventory.carried.find((item) => item.within === null && item.place === slot);

/** The hand that acts when none is named: the right, unless only the left holds anything. */
export const mainHand = () => (!inSlot("right_hand") && inSlot("left_hand") ? "left" : "right");

/** @type {(item: Item, compartment?: string) => Item[]} */
export const inside = (item, compartment) =>
  [...game.inventory.carried, ...game.inventory.loot].filter(
    (other) => other.within === item.id && (compartment ?? other.place) === other.place,
  );

/** @param {{count: number}[]} items */
export const total = (items) => items.reduce((sum, item) => sum + item.count, 0);

/** @type {(item: Item, to: unknown, count?: number) => Action} */
export const move = (item, to, count = item.count) => ({ do: "move", item: item.id, count, to });

/** @type {(item: Item, work: unknown) => Action} */
export const handle = (item, work) => ({ do: "handle", item: item.id, work });

/** @param {{kind: number, count: number}} item */
export function title(item) {
  return kindOf(item).label + (item.count > 1 ? ` ×${item.count}` : "");
}

/**
 * What a gun, a magazine or a waterskin has in it.
 * @param {Item} item
 * @returns {string[]}
 */
export function contents(item) {
  return kindOf(item).holds.flatMap(([name, room, takes]) => {
    const held = inside(item, name);
    if (!takes) return [];
    if (name === "chamber") return held.length ? [] : ["chamber empty"];
    if (name === "magazine") return held[0] ? contents(held[0]) : ["no magazine"];
    return room > 1 ? [`${total(held)}/${room}`] : held.map((part) => kindOf(part).label);
  });
}

/** @param {Item} item */
export function details(item) {
  const { weapon, freshness } = item;
  const notes = [
    weapon?.automatic && "automatic",
    weapon?.boltLocked && "bolt locked",
    weapon && weapon.condition < 100 && (weapon.condition ? `condition ${weapon.condition}%` : "broken"),
    freshness !== null && (freshness ? `${freshness}% fresh` : "spoiled"),
    item.blood > 0 && "bloody",
    item.wetness > 0 && "wet",
  ];
  return [...contents(item), ...notes.filter(Boolean)].join(" · ");
}

/**
 * The one thing most likely meant, for a quick slot's key.
 * @param {Item} item
 * @returns {Choice | undefined}
 */
export function mainChoice(item) {
  const kind = kindOf(item);
  if (kind.worn) return item.place === kind.worn ? undefined : ["Wear", move(item, { slot: kind.worn })];
  if (kind.weapon)
    return HANDS.includes(item.place) ? undefined : ["Hold", move(item, { slot: "right_hand" })];
  if (PLACEABLE.includes(kind.id)) return ["Place", { do: "place", item: item.id }];
  return kind.tag || item.weapon || mends(item) ? undefined : ["Use", { do: "use", item: item.id }];
}

/** Nor does it say which kinds mend. */
const mends = (/** @type {Item} */ item) => /(RepairKit|Parts)$/.test(kindOf(item).id);

/**
 * All that may be done with a carried item. The server has the last word.
 * @param {Item} item
 * @returns {Choice[]}
 */
export function choices(item) {
  const main = mainChoice(item);
  return [...(main ? [main] : []), ...work(item), ...moves(item)];
}

/** @param {Item} item */
function work(item) {
  const kind = kindOf(item);
  const loose = game.inventory.carried.filter((other) => !other.loaded && other !== item);
  /** @type {Choice[]} */
  const found = [];
  /** @type {(label: string, work: unknown) => void} */
  const offer = (label, work) => void found.push([label, handle(item, work)]);
  const isHeldGun = kind.weapon === "firearm" && HANDS.includes(item.place);
  if (isHeldGun) offer("Reload", "reload");
  for (const [name, , takes] of kind.holds.filter(([, , takes]) => takes)) {
    const [fitting, [fitted]] = [loose.filter((other) => kindOf(other).tag === takes), inside(item, name)];
    if (name === "rounds") {
      for (const rounds of fitting) offer(`Load ${title(rounds)}`, { load: rounds.id });
      if (fitted) offer("Unload", "unload");
    } else if (name === "magazine" && isHeldGun) {
      if (fitted) offer("Remove magazine", "remove");
      else
        for (const magazine of fitting)
          offer(`Insert magazine ${contents(magazine)}`, { insert: magazine.id });
    } else if (fitted && kindOf(fitted).attaches) {
      offer(`Detach ${title(fitted)}`, { detach: fitted.id });
    } else {
      for (const part of fitting.filter((other) => kindOf(other).attaches))
        offer(`Attach ${title(part)}`, { attach: part.id });
    }
  }
  if (isHeldGun || kind.holds.some(([name]) => name === "rounds")) offer("Check", "check");
  if (isHeldGun) {
    offer("Charge", "charge");
    offer("Fire mode", "switch_mode");
    if (item.weapon?.boltLocked) offer("Release bolt", "release_bolt");
  }
  if (item.weapon && item.weapon.condition < 100)
    for (const kit of loose.filter(mends)) offer(`Repair with ${kindOf(kit).label}`, { repair: kit.id });
  return found;
}

/** @param {Item} item */
function moves(item) {
  const [kind, { carried, looting }] = [kindOf(item), game.inventory];
  /** @type {Choice[]} */
  const found = [];
  /** @type {(label: string, to: unknown, count?: number) => void} */
  const offer = (label, to, count) => void found.push([label, move(item, to, count)]);
  const isPacked = item.within !== null || item.place === "pockets";
  const quick = QUICK.find((slot) => !inSlot(slot));
  const twin = carried.find(
    (other) => other !== item && other.kind === item.kind && !other.loaded && other.count < kind.stack,
  );
  if (item.place !== "right_hand" && (!kind.weapon || item.place === "left_hand"))
    offer("Right hand", { slot: "right_hand" });
  if (item.place !== "left_hand" && !kind.twoHanded) offer("Left hand", { slot: "left_hand" });
  if (quick && !QUICK.includes(item.place) && !kind.worn && !kind.twoHanded)
    offer("Quick slot", { slot: quick });
  if (!isPacked) offer("Stow", HANDS.includes(item.place) ? "stowed" : "pockets");
  if (item.count > 1)
    offer("Split", item.within === null ? "pockets" : { bag: item.within }, item.count >> 1);
  if (twin) offer("Merge", { stack: twin.id }, Math.min(item.count, kind.stack - twin.count));
  if (looting !== null) offer("Put in", { thing: looting });
  offer("Drop", "ground");
  return found;
}
