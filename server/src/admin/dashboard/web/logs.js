// The combat log and the audit log. Each is fetched only while it is shown.

import { query } from "./api.js";
import { make } from "./dom.js";
import { dateAndTime, label } from "./format.js";
import { keepFilled } from "./steady.js";
import { note, table } from "./table.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {{at: string, account: string, from: string, command: string, reply: string}} Audited */
/** @typedef {{at: string, what: string, text: string, position: number[], rewind_ms?: number, clamped?: boolean}} Fought */
/** @typedef {{entries: Fought[]}} CombatLog */
/** @typedef {{entries: Audited[]}} AuditLog */

/** @type {Record<string, string>} */
const TONES = { kill: "bad", death: "bad", hit: "warn", refused: "muted" };

/** @param {World} world */
export function startLogs(world) {
  keepFilled(world, "combat", 3000, async () => [await combat(world)]);
  keepFilled(world, "audit", 3000, async () => [await audit()]);
}

/** @param {World} world */
async function combat(world) {
  if (world.selected === undefined) {
    const counts = Object.entries(await query("combatstats")).map(
      ([name, count]) => `${label(name)} ${count}`,
    );
    return note(`${counts.join(" · ")}. Select a player to see their fights.`);
  }
  /** @type {CombatLog} */
  const { entries } = await query(`combatlog #${world.selected}`, "entries");
  const rows = entries.map(({ at, what, text, position, rewind_ms, clamped }) => [
    dateAndTime(at),
    make("span", TONES[what], label(what)),
    text,
    position.map((metres) => Math.round(metres)).join("\u00a0"),
    rewind_ms === undefined ? "" : `${rewind_ms}\u00a0ms${clamped ? ", too old" : ""}`,
  ]);
  return table(["Time", "Event", "Details", "Place", "Rewound"], rows, "This player has not fought.");
}

async function audit() {
  /** @type {AuditLog} */
  const { entries } = await query("audit log", "entries");
  const rows = entries.map(({ at, account, from, command, reply }) => [
    dateAndTime(at),
    account,
    from,
    make("pre", "", command),
    make("pre", reply.startsWith("error:") ? "bad" : "muted", reply),
  ]);
  return table(
    ["Time", "Account", "From", "Command", "Reply"],
    rows,
    "Nothing has been changed since the server started.",
  );
}
