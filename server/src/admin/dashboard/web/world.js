// Who is online and who is selected: what the panels share.

import { get } from "./api.js";
import { poll } from "./poll.js";

/** @typedef {{id: number, name: string, x: number, z: number, yaw: number, health: number, alive: boolean}} Player */

export const PLAYERS_EVERY_MS = 250;

/** Fires `players` when they have been fetched, `select` when the selection changes, and `command` after one. */
export class World extends EventTarget {
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {number | undefined} */
  selected;

  watch() {
    poll(PLAYERS_EVERY_MS, async () => {
      /** @type {Player[] | null} */
      const players = await (await get("api/players")).json();
      if (!players) return;
      this.players = new Map(players.map((player) => [player.id, player]));
      this.dispatchEvent(new Event("players"));
    });
  }

  /** @param {number | undefined} id */
  select(id) {
    if (id === this.selected) return;
    this.selected = id;
    this.dispatchEvent(new Event("select"));
  }

  /** The selected player, while they are online. */
  get chosen() {
    return this.selected === undefined ? undefined : this.players.get(this.selected);
  }
}
