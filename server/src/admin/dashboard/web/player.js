// The selected player's bars, effects and inventory.

import { confirmCommand } from "./actions.js";
import { Refusal, query, refusal } from "./api.js";
import { byId, make, makeTrack, setChildren, setText } from "./dom.js";
import { effects } from "./effects.js";
import { figure, label, tone } from "./format.js";
import { poll } from "./poll.js";
import { may } from "./rights.js";
import { button } from "./table.js";

const STATS = /** @type {const} */ ([
  "health",
  "stamina",
  "hunger",
  "thirst",
  "temperature",
  "energy",
  "sleep",
  "immunity",
]);
/** The keys of `stats` that have a place of their own in the panel, or need none. The rest are modules' own. */
const PLACED = new Set([
  ...STATS,
  "id",
  "name",
  "effects",
  "position",
  "gait",
  "stance",
  "aim",
  "activity",
  "alive",
  "blood",
  "wetness",
  "weight_kg",
  "frame",
  "online",
  "muted",
]);

/**
 * @typedef {Record<(typeof STATS)[number], number> & State} Stats
 * @typedef {object} State
 * @property {string} name
 * @property {string[]} effects
 * @property {number[]} position
 * @property {string} gait
 * @property {string} stance
 * @property {string} activity
 * @property {boolean} alive
 * @property {boolean} online
 * @property {boolean} [muted]
 * @property {number} blood
 * @property {number} wetness
 * @property {number} weight_kg
 */
/** @typedef {{id: number, item: string, count: number, place: string, in?: number, condition?: number, freshness?: number}} Item */
/** @typedef {{items: Item[]}} Inventory */

/** @param {import("./world.js").World} world */
export function startPlayer(world) {
  const bars = STATS.map(makeBar);
  byId("bars").append(...bars.map((bar) => bar.element));

  const refreshStats = poll(500, async () => {
    const id = world.selected;
    if (id === undefined) return;
    /** @type {Stats | Refusal} */
    const stats = await query(`stats #${id}`).catch(refusal);
    if (id !== world.selected) return;
    byId("player-details").classList.toggle("unknown", stats instanceof Refusal);
    setText(byId("state-note"), stats instanceof Refusal ? stats.message : "");
    if (stats instanceof Refusal) return;
    world.learn({
      name: stats.name,
      position: stats.online ? undefined : stats.position,
      isMuted: stats.muted,
    });
    for (const bar of bars) bar.show(stats);
    showState(id, stats);
  });
  const refreshItems = poll(1000, async () => {
    const id = world.selected;
    if (id === undefined) return;
    /** @type {Inventory | Refusal} */
    const carried = await query(`inventory #${id}`, "items").catch(refusal);
    if (id === world.selected && !(carried instanceof Refusal)) showItems(world, carried.items);
  });

  world.addEventListener("select", () => {
    byId("player-details").classList.add("unknown");
    setText(byId("state-note"), "");
    byId("inventory").replaceChildren();
  });
  const showHeading = () => {
    setText(byId("player-name"), world.subject.name ?? "Player");
    setText(
      byId("player-note"),
      world.selected === undefined ? "Select a player on the map or in the list." : "",
    );
    byId("player-page").hidden = world.selected === undefined;
  };
  world.on(["select", "subject"], showHeading);
  showHeading();
  for (const event of ["select", "command"]) {
    world.addEventListener(event, refreshStats);
    world.addEventListener(event, refreshItems);
  }
}

/** @param {(typeof STATS)[number]} stat */
function makeBar(stat) {
  const track = makeTrack();
  const number = make("span");
  const element = make("div", "bar", make("span", "", label(stat)), track.element, number);
  Object.assign(element, { role: "meter", ariaLabel: label(stat) });
  /** @param {Stats} stats */
  const show = (stats) => {
    const value = stats[stat];
    // Temperature is best in the middle.
    track.set(value, tone(stat === "temperature" ? 100 - 2 * Math.abs(value - 50) : value));
    element.ariaValueNow = value.toFixed(0);
    setText(number, value.toFixed(0));
  };
  return { element, show };
}

/** @param {number} share */
const percent = (share) => `${Math.round(share * 100)}%`;

/**
 * @param {number} id
 * @param {Stats} stats
 */
function showState(id, stats) {
  const facts = {
    Id: `#${id} · ${stats.online ? "online" : "offline"}${stats.muted ? " · muted" : ""}`,
    Position: stats.position.map((metres) => metres.toFixed(1)).join(", "),
    Doing: stats.alive
      ? [stats.stance, stats.gait, stats.activity]
          .filter((id) => id !== "idle")
          .map(label)
          .join(" · ")
      : "Dead",
    Stains: `${percent(stats.blood)} blood · ${percent(stats.wetness)} wet`,
    ...Object.fromEntries(
      Object.entries(stats)
        .filter(([key]) => !PLACED.has(key))
        .map(reading),
    ),
  };
  setChildren(
    byId("facts"),
    Object.entries(facts).flatMap(([name, text]) => [make("dt", "", name), make("dd", "", text)]),
  );
  const pills = stats.effects.map((id) => {
    const effect = effects.get(id);
    const pill = Object.assign(make("span", "pill", effect?.label ?? label(id)), {
      title: effect?.description ?? "",
    });
    pill.style.color = effect?.colour ?? "";
    return pill;
  });
  setChildren(byId("effects"), pills.length > 0 ? pills : [make("span", "", "None")]);
  setText(byId("weight"), `${figure(stats.weight_kg)} kg`);
}

/**
 * Returns the name and the text of a value that a module reports, which may be any JSON. A key may end in its unit.
 * @param {[string, unknown]} entry
 */
function reading([key, value]) {
  if (value === null) return [label(key), "None"];
  if (typeof value === "boolean") return [label(key), value ? "Yes" : "No"];
  if (typeof value !== "number")
    return [label(key), typeof value === "string" ? value : JSON.stringify(value)];
  const [, name = key, unit] = /^(.+)_(s|m|kg)$/.exec(key) ?? [];
  return [label(name), unit ? `${figure(value)} ${unit}` : figure(value)];
}

/**
 * @param {import("./world.js").World} world
 * @param {Item[]} items
 */
function showItems(world, items) {
  const rows = items.map(({ id, item, count, place, in: within, condition, freshness, ...others }) => {
    const outer = items.find((other) => other.id === within);
    const notes = [
      condition !== undefined && condition < 1 && `${percent(condition)} intact`,
      freshness !== undefined && `${percent(freshness)} fresh`,
      ...Object.entries(others)
        .filter(([key]) => !PLACED.has(key))
        .map((entry) => reading(entry).join(" ")),
      label(outer?.item ?? place),
    ];
    const row = make(
      "li",
      "",
      button(label(item), () => world.trace(id), `item ${id}`, "link"),
      make("span", "warn", count > 1 ? `×${count}` : ""),
      make("small", "", notes.filter(Boolean).join(" · ")),
    );
    const take = () =>
      confirmCommand(`Destroy the ${label(item).toLowerCase()} of ${world.selectedName}?`, `take ${id}`);
    if (may("take")) row.append(button("Take", take, `take ${id}`));
    row.title = `${item}, id ${id}, ${place}`;
    return row;
  });
  setChildren(byId("inventory"), rows.length > 0 ? rows : [make("li", "", "Empty")]);
}
