// A list of the history's entries, newest first, that can be extended into the past.

import { Refusal, query, refusal } from "./api.js";
import { byId, make } from "./dom.js";
import { dateAndTime, place } from "./format.js";
import { poll } from "./poll.js";
import { isBeingRead, newerButton } from "./steady.js";
import { button, note, playerLink } from "./table.js";

/** @typedef {import("./world.js").World} World */
/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {string} at
 * @property {string} kind
 * @property {string} text
 * @property {Named | null} player
 * @property {Named | null} other
 * @property {number[] | null} position
 * @property {number | null} item_id
 * @property {Record<string, unknown>} details
 */
/** @typedef {{id: number | null, name: string}} Named */
/** @typedef {{entries: Entry[], before: number | null}} Found */

const EVERY_MS = 2000;
const AT_A_TIME = 40;
/** Going further back than this drops the newest rows, so that the page stays quick. */
const MAX_ROWS = 1000;

/** @type {Record<string, string>} */
export const TONES = { death: "bad", hit: "warn", sanction: "bad", item: "good", loot: "good" };

/**
 * @param {World} world
 * @param {HTMLElement} list
 * @param {() => string} filters Returns the words that follow `history`.
 * @param {(entries: Entry[]) => void} [onShow]
 * @returns {() => void} Searches again, for filters that have changed.
 */
export function listEntries(world, list, filters, onShow) {
  /** @type {Entry[]} */
  let shown = [];
  /** The filters that the list was made with, and the last id that the history had then. */
  let made = { words: "", upTo: 0 };
  let isAsked = true;

  function searchAgain() {
    isAsked = true;
    refresh();
  }
  const { offer, rows } = newerButton(list, searchAgain);

  /** @type {(words: string) => Promise<Found>} */
  const search = (words) => query(`history ${words}`, "entries");

  /** @param {Found} found */
  function append({ entries, before }) {
    rows.querySelector(".older")?.remove();
    rows.append(...entries.map((entry) => makeRow(world, entry)));
    shown = [...shown, ...entries];
    for (; shown.length > MAX_ROWS; shown.shift()) rows.firstElementChild?.remove();
    if (before !== null) rows.append(olderButton(before));
    else if (shown.length === 0) rows.replaceChildren(note("Nothing in the history matches."));
    onShow?.(shown);
  }

  /** @param {number} before */
  function olderButton(before) {
    const asked = made;
    const older = button(
      "Show older",
      () => {
        older.disabled = true;
        search(`${asked.words} before ${before} limit ${AT_A_TIME}`)
          .then((found) => asked === made && append(found))
          .catch(() => (older.disabled = false));
      },
      "older",
      "older",
    );
    return older;
  }

  async function start() {
    const words = filters();
    const upTo = (await search("kind all limit 1")).entries[0]?.id ?? 0;
    const found = await search(`${words} limit ${AT_A_TIME}`);
    [made, shown, offer.hidden, list.scrollTop] = [{ words, upTo }, [], true, 0];
    rows.replaceChildren();
    append(found);
  }

  async function hasNews() {
    const after = Math.max(made.upTo, shown[0]?.id ?? 0);
    return (await search(`${made.words} ${after ? `after ${after}` : ""} limit 1`)).entries.length > 0;
  }

  const refresh = poll(EVERY_MS, async () => {
    if (!list.checkVisibility()) return;
    const wasAsked = isAsked;
    isAsked = false;
    const update = async () => {
      if (!wasAsked && (made.upTo < 0 || !(await hasNews()))) return;
      if (wasAsked || !isBeingRead(list)) await start();
      else offer.hidden = false;
    };
    const failure = await update().catch((error) => {
      isAsked ||= wasAsked && !(error instanceof Refusal);
      return refusal(error);
    });
    if (!failure) return;
    // Filters that were refused are not tried again until they change.
    [made, shown] = [{ words: "", upTo: -1 }, []];
    rows.replaceChildren(note(failure.message.split("\nusage:")[0] ?? ""));
    onShow?.(shown);
  });
  world.on(["tab", "command"], refresh);
  return searchAgain;
}

/**
 * @param {World} world
 * @param {Entry} entry
 */
function makeRow(world, entry) {
  const { id, at, kind, text, player, other, position, item_id: item } = entry;
  const links = [player, other].flatMap((named) => (named ? [playerLink(world, named)] : []));
  if (item !== null) links.push(button(`item ${item}`, () => world.trace(item), `item ${item}`, "link"));
  const where = position ? `at ${place(position)}` : "";
  const row = make(
    "div",
    "entry",
    make("time", "muted", dateAndTime(at)),
    make("b", TONES[kind] ?? "muted", kind),
    make("span", "", text, " ", make("small", "muted", where, ...links)),
  );
  Object.assign(row, { tabIndex: 0 }).dataset.entry = String(id);
  row.addEventListener("click", () => {
    world.spotlight(entry);
    // On a phone the map is far above.
    if (position) byId("map").scrollIntoView({ block: "nearest" });
  });
  row.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target === row) world.spotlight(entry);
  });
  return row;
}
