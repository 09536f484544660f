// What the admin's role may run, so that no button is shown that would only be refused.

import { query } from "./api.js";
import { poll } from "./poll.js";

/** @typedef {{commands: {name: string}[]}} Help */

/** A change of role ends the login, so only turning cheats on or off changes them. */
const REFRESH_MS = 60_000;

/** @type {Set<string>} */
let commands = new Set();

/** @param {string} command */
export const may = (command) => commands.has(command);

/** @param {import("./world.js").World} world */
export function watchRights(world) {
  poll(REFRESH_MS, async () => {
    /** @type {Help} */
    const help = await query("help", "commands");
    commands = new Set(help.commands.map(({ name }) => name));
    world.announce("rights");
  });
}
