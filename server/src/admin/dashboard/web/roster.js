// The list of who is online, and below it those who were last.

import { query, quoted } from "./api.js";
import { byId, find, make, makeTrack, setChildren, setText } from "./dom.js";
import { dateAndTime, tone } from "./format.js";
import { poll } from "./poll.js";
import { may } from "./rights.js";
import { button } from "./table.js";

/** @typedef {{id: number, name: string, last_seen: string | null}} Character */

/** The search reaches the rest. */
const MAX_ROWS = 200;
const OFFLINE_EVERY_MS = 5000;

/** @param {import("./world.js").World} world */
export function startRoster(world) {
  const list = byId("players");
  const search = find("search", HTMLInputElement);
  /**
   * Rows outlast a refresh, or one would swallow a click or the focus.
   * @type {Map<number, ReturnType<typeof makeRow>>}
   */
  const rows = new Map();

  /** @param {number} id */
  function makeRow(id) {
    const name = make("span", "name");
    const health = makeTrack();
    const element = button("", () => world.select(id), `#${id}`, "");
    element.append(name, make("span", "muted", `#${id}`), health.element);
    return { button: element, name, health };
  }

  /** @param {Event} event */
  function show(event) {
    // A row that came or went above the pointer would put another player under it.
    if (
      event.type === "players" &&
      rows.size > 0 &&
      list.parentElement?.matches(":hover") &&
      matchMedia("(hover)").matches
    ) {
      for (const [id, row] of rows) {
        const health = world.players.get(id)?.health ?? 0;
        row.health.set(health, tone(health));
        row.button.classList.toggle("gone", !world.players.has(id));
      }
      return;
    }
    const wanted = search.value.trim().toLowerCase();
    const found = [...world.players.values()].filter(
      ({ id, name }) => name.toLowerCase().includes(wanted) || `#${id}` === wanted,
    );
    const shown = new Map(found.slice(0, MAX_ROWS).map((player) => [player.id, player]));
    for (const [id, row] of rows) {
      if (shown.has(id)) continue;
      row.button.remove();
      rows.delete(id);
    }
    let next = list.firstElementChild;
    for (const [id, player] of shown) {
      const row = rows.get(id) ?? makeRow(id);
      rows.set(id, row);
      if (row.button === next) next = next.nextElementSibling;
      else list.insertBefore(row.button, next);
      setText(row.name, player.name);
      row.health.set(player.health, tone(player.health));
      row.button.classList.remove("gone");
      row.button.ariaPressed = String(id === world.selected);
    }
    const none = world.players.size === 0 ? "Nobody is online." : "Nobody online matches.";
    const more = found.length > MAX_ROWS ? `${found.length - MAX_ROWS} more; search to find them.` : "";
    setText(byId("roster-note"), found.length === 0 ? none : more);
  }

  search.addEventListener("input", show);
  world.addEventListener("players", show);
  world.addEventListener("select", show);
  listOffline(world, search);
}

/**
 * Lists the first page of the offline players who match the search.
 * @param {import("./world.js").World} world
 * @param {HTMLInputElement} search
 */
function listOffline(world, search) {
  const list = byId("offline");
  /** @type {Character[]} */
  let characters = [];
  let listedFor = "";
  function show() {
    const rows = characters.map(({ id, name, last_seen }) => {
      const row = button("", () => world.select(id, name), `#${id}`, "");
      row.append(make("span", "name", name), make("span", "muted", `#${id}`));
      return Object.assign(row, {
        ariaPressed: String(id === world.selected),
        title: `Last seen: ${dateAndTime(last_seen)}`,
      });
    });
    byId("offline-heading").hidden = rows.length === 0;
    setChildren(list, rows);
  }
  const refresh = poll(OFFLINE_EVERY_MS, async () => {
    const wanted = search.value.trim();
    if (!may("characters offline") || (wanted === listedFor && list.matches(":hover"))) return;
    ({ characters } = await query(`characters offline ${wanted && quoted(wanted)}`));
    listedFor = wanted;
    show();
  });
  search.addEventListener("input", refresh);
  world.on(["rights", "command"], refresh);
  world.on(["select"], show);
}
