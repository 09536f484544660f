// The inventory panel: what is within reach, what is being looted, and what the player carries.

import { byId, make, setChildren } from "./dom.js";
import { BACK, details, HANDS, kindOf, QUICK } from "./items.js";
import { openPanel } from "./panels.js";
import { game, notesOf, watch } from "./state.js";
import { subjects } from "./targets.js";
import { button, choices, invoke } from "./verbs.js";
import { spelt } from "./words.js";

/** @typedef {import("./state.js").Item} Item */

const READY = [...BACK, ...QUICK];

/** The id of the item whose verbs are shown. */
let selected = 0;
/** @type {number | null} */
let looting = null;

/** @param {Item} item */
const label = (item) => [make("b", "", item.label), make("small", "", details(item))];

/** @param {Item} item */
function carriedRow(item) {
  const head = make("button", "head", ...label(item));
  if (item.within === null && item.place !== "pockets") head.append(make("em", "", spelt(item.place)));
  head.dataset.item = head.dataset.key = String(item.id);
  head.ariaExpanded = String(item.id === selected);
  if (item.id !== selected) return make("div", "item", head);
  const description = make("small", "about", kindOf(item)?.description ?? "");
  return make("div", "item", head, description, choices({ item: item.id }, item.verbs));
}

/** @param {Item} item */
const lootRow = (item) =>
  make("div", "item row", make("span", "head", ...label(item)), choices({ item: item.id }, item.verbs));

/** @param {ReturnType<typeof subjects>[number]} subject */
const subjectRow = ({ target, label, description, fields, verbs }) =>
  make(
    "div",
    "item",
    make("span", "head", make("b", "", label), make("small", "", notesOf(fields).join(" · "))),
    make("small", "about", description),
    choices(target, verbs),
  );

/** @type {(name: string, items: Item[]) => HTMLElement[]} */
const section = (name, items) => (items.length ? [make("h3", "", name), ...items.map(carriedRow)] : []);

/** Makes a section for an item's contents, if it is a bag. @param {Item} bag */
function bagSection(bag) {
  const space = kindOf(bag)?.compartments.find(({ takes }) => !takes);
  const packed = game.inventory.carried.filter(
    (item) => item.within === bag.id && item.place === space?.name,
  );
  const used = packed.reduce((sum, item) => sum + (kindOf(item)?.size ?? 1), 0);
  return section(`${bag.label} · ${used}/${space?.room}`, packed);
}

function showCarried() {
  const { carried, weight_kg: weightKg, fields } = game.inventory;
  /** @type {(name: string, wanted: (slot: string) => boolean) => HTMLElement[]} */
  const slots = (name, wanted) =>
    section(
      name,
      carried.filter((item) => item.within === null && wanted(item.place)),
    );
  setChildren(byId("load"), [
    make("b", "", `Load ${weightKg.toFixed(1)} kg`),
    make("small", "", notesOf(fields).join(" · ")),
  ]);
  setChildren(byId("carried"), [
    ...slots("In hand", (slot) => HANDS.includes(slot)),
    ...slots("Ready", (slot) => READY.includes(slot)),
    ...slots("Worn", (slot) => ![...HANDS, ...READY, "pockets"].includes(slot)),
    ...slots("Pockets", (slot) => slot === "pockets"),
    ...carried.flatMap(bagSection),
    ...(carried.length ? [] : [make("p", "hint", "You carry nothing.")]),
  ]);
}

function showLoot() {
  const { loot } = game.inventory;
  const outermost = loot.filter((item) => item.within === null);
  // Each is tried, since one that would not fit now may fit once a bag from the same corpse is on.
  const takes = outermost.flatMap(({ id, verbs }) =>
    verbs.slice(0, 1).map((verb) => invoke({ item: id }, verb)),
  );
  const takeAll = button("Take all", ...takes);
  takeAll.dataset.key = "take all";
  const thing = game.things.find(({ id }) => id === game.inventory.looting);
  const title = [thing?.label ?? "Found", ...(outermost.length ? [] : ["empty"])].join(" · ");
  // Opening it is done with, but it may have a lock or a list.
  const others = thing
    ? [
        choices(
          { thing: thing.id },
          thing.verbs.filter((verb) => !verb.is_default),
        ),
      ]
    : [];
  byId("loot").hidden = game.inventory.looting === null;
  setChildren(byId("loot"), [
    make("div", "row", make("h3", "", title), takes.length ? takeAll : ""),
    ...others,
    ...loot.filter((item) => !item.is_loaded).map(lootRow),
  ]);
}

/** The loot is at the top of the inventory, which may have been left scrolled down. */
export function openLoot() {
  openPanel("inventory");
  byId("panel").scrollTop = 0;
}

watch(["inventory", "rules"], () => {
  if (game.inventory.looting !== null && game.inventory.looting !== looting) openLoot();
  looting = game.inventory.looting;
  showCarried();
});

watch(["things", "bodies", "inventory"], () => {
  showLoot();
  const near = game.things.filter((thing) => thing.is_in_reach && thing.id !== game.inventory.looting);
  // The order of their ids holds still while the player moves, and that of their distances would not.
  const things = near
    .toSorted((a, b) => a.id - b.id)
    .map((thing) => ({ ...thing, target: { thing: thing.id } }));
  const rows = [...subjects().filter(({ target }) => "body" in target), ...things].map(subjectRow);
  setChildren(byId("within-reach"), rows.length ? [make("h3", "", "Within reach"), ...rows] : []);
});

byId("carried").addEventListener("click", ({ target }) => {
  const id = Number(target instanceof Element && target.closest("button")?.dataset.item);
  if (!id) return;
  selected = id === selected ? 0 : id;
  showCarried();
});
