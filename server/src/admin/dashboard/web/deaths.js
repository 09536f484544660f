// What the selected player held at each of their latest deaths, and the buttons that give it back.

import { confirmCommand } from "./actions.js";
import { query } from "./api.js";
import { make } from "./dom.js";
import { dateAndTime, label } from "./format.js";
import { may } from "./rights.js";
import { keepFilled } from "./steady.js";
import { button, note } from "./table.js";

/** @typedef {{death: number, at: string | null, text: string, items: Lost[], continues?: string}} Death */
/** @typedef {{id: number, item: string, count: number, in: number | null, compensated: boolean}} Lost */

/** @param {import("./world.js").World} world */
export function startDeaths(world) {
  keepFilled(world, "deaths", 15_000, async () => {
    /** @type {{deaths: Death[]}} */
    const { deaths } = await query(`deaths #${world.selected}`, "deaths");
    if (deaths.length === 0) return [note("This player has not died with anything.")];
    return deaths.map((death) => show(world, death));
  });
}

/**
 * @param {import("./world.js").World} world
 * @param {Death} death
 */
function show(world, { death, at, text, items, continues }) {
  /** @type {(what: string, text: string, item?: number) => HTMLElement[]} */
  const compensate = (what, text, item) => {
    const line = ["Compensate", death, item, `#${world.selected}`].filter(Boolean).join(" ");
    const ask = () => confirmCommand(`Give ${world.selectedName} a copy of ${what}?`, line);
    return may("Compensate") ? [button(text, ask, line)] : [];
  };
  /** @param {number | null} within */
  const containerOf = (within) => {
    const outer = items.find(({ id }) => id === within);
    return outer ? `in ${label(outer.item).toLowerCase()}` : "";
  };
  const rows = items.map(({ id, item, count, in: within, compensated }) =>
    make(
      "li",
      "",
      button(label(item), () => world.trace(id), `item ${id}`, "link"),
      make("span", "warn", count > 1 ? `×${count}` : ""),
      make("span", "muted", containerOf(within)),
      make("small", "", ...(compensated ? ["Compensated"] : compensate(label(item), "Give back", id))),
    ),
  );
  const all = items.every((item) => item.compensated)
    ? []
    : compensate(`all from death ${death}`, "Give all back");
  // A death with more items than fit on a page comes in parts.
  const heading = continues
    ? []
    : [make("h3", "", `Death ${death} · ${dateAndTime(at)}`, ...all), make("p", "", text)];
  return make("section", "", ...heading, make("ul", "", ...rows));
}
