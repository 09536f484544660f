// The combat log and the audit log. Each is fetched only while it is shown.

import { query } from "./api.js";
import { make } from "./dom.js";
import { dateAndTime, label, place } from "./format.js";
import { keepFilled } from "./steady.js";
import { note, table } from "./table.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {{at: string, account: string, from: string, command: string, reply: string}} Audited */
/**
 * @typedef {object} Fought
 * @property {string} at
 * @property {string} what
 * @property {string | null} attacker_name
 * @property {number[]} position
 * @property {string} [weapon]
 * @property {string} [victim_name]
 * @property {string} [means]
 * @property {string} [zone]
 * @property {number} [damage]
 * @property {number} [range_m]
 * @property {number[]} [from]
 * @property {number} [rewind_ms]
 * @property {string} [reason]
 */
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
  const rows = entries.map((entry) => [
    dateAndTime(entry.at),
    make("span", TONES[entry.what], label(entry.what)),
    entry.attacker_name ?? "",
    entry.victim_name ?? "",
    label(entry.weapon ?? ""),
    [
      entry.what === "death" && label(entry.means ?? ""),
      entry.what !== "death" &&
        entry.damage !== undefined &&
        `${entry.damage.toFixed(0)} to the ${entry.zone} at ${entry.range_m?.toFixed(0)} m`,
      `at ${place(entry.position)}`,
      entry.from && `from ${place(entry.from)}`,
      entry.rewind_ms && `rewound ${entry.rewind_ms} ms`,
      entry.reason && label(entry.reason),
    ]
      .filter(Boolean)
      .join(" · "),
  ]);
  return table(
    ["Time", "Event", "Attacker", "Victim", "Weapon", "Details"],
    rows,
    "This player has not fought.",
  );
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
