// The bans that are in force.

import { confirmCommand } from "./actions.js";
import { query, quoted } from "./api.js";
import { dateAndTime } from "./format.js";
import { may } from "./rights.js";
import { keepFilled } from "./steady.js";
import { button, note, table } from "./table.js";

/** @typedef {{name: string, until: number | null, reason: string | null, by: string}} Ban */

/** A list of thousands would take many requests, and the console can show it all. */
const MAX_PAGES = 10;

/** @param {import("./world.js").World} world */
export function startBans(world) {
  keepFilled(world, "bans", 10_000, async () => {
    /** @type {{bans: Ban[], pages?: number}} */
    const { bans, pages = 1 } = await query("bans", "bans", MAX_PAGES);
    const rows = bans.map(({ name, until, reason, by }) => [
      name,
      until === null ? "For good" : dateAndTime(until * 1000),
      reason ?? "",
      by,
      may("unban")
        ? button("Unban", () => confirmCommand(`Unban: ${name}`, `unban ${quoted(name)}`), name)
        : "",
    ]);
    const more = pages > MAX_PAGES ? [note("There are more; the command `bans` lists them all.")] : [];
    return [table(["Who", "Until", "Reason", "By", ""], rows, "Nobody is banned."), ...more];
  });
}
