// Who is online, who is selected and what the timeline shows: what the panels share.

import { get } from "./api.js";
import { poll } from "./poll.js";

/** @typedef {{id: number, name: string, x: number, z: number, yaw: number, health: number, alive: boolean}} Player */
/** @typedef {import("./entries.js").Entry} Entry */

export const PLAYERS_EVERY_MS = 250;

/**
 * Fires these events:
 * - `players`, when they have been fetched;
 * - `select`, when the selection changes, and `subject`, when more is known of the selected player;
 * - `command`, after an admin has run one, and `tab`, after they have switched to one;
 * - `entries`, when those on the map change, and `spotlight`, when one of them is picked;
 * - `trace`, when the timeline is to follow `traced`;
 * - `rights`, when it is known what the admin may run.
 */
export class World extends EventTarget {
  /** @type {Map<number, Player>} */
  players = new Map();
  /** @type {number | undefined} */
  selected;
  /**
   * What is known of the selected player, who may be offline.
   * @type {{name?: string, position?: number[], isMuted?: boolean, isBanned?: boolean}}
   */
  subject = {};
  /** @type {Entry[]} */
  entries = [];
  /** @type {Entry | undefined} */
  spotlit;
  /** The id of an item. */
  traced = 0;
  /** The circle that the map shows, as the filter `near` takes it. */
  viewed = "0 0 0";

  watch() {
    poll(PLAYERS_EVERY_MS, async () => {
      /** @type {Player[] | null} */
      const players = await (await get("api/players")).json();
      if (!players) return;
      this.players = new Map(players.map((player) => [player.id, player]));
      this.announce("players");
    });
  }

  /** @param {string} event */
  announce(event) {
    this.dispatchEvent(new Event(event));
  }

  /**
   * @param {string[]} events
   * @param {() => void} listen
   */
  on(events, listen) {
    for (const event of events) this.addEventListener(event, listen);
  }

  /**
   * @param {number | undefined} id
   * @param {string} [name] Is needed only for a player who is offline.
   */
  select(id, name) {
    if (id === this.selected) return;
    this.selected = id;
    this.subject = { name: this.chosen?.name ?? name };
    this.announce("select");
  }

  /** @param {World["subject"]} facts */
  learn(facts) {
    Object.assign(this.subject, facts);
    this.announce("subject");
  }

  /** @param {Entry | undefined} entry */
  spotlight(entry) {
    this.spotlit = entry;
    this.announce("spotlight");
  }

  /** @param {number} item */
  trace(item) {
    this.traced = item;
    this.announce("trace");
  }

  /** The selected player, while they are online. */
  get chosen() {
    return this.selected === undefined ? undefined : this.players.get(this.selected);
  }

  /** The selected player as commands show them. */
  get selectedName() {
    return `${this.subject.name ?? "Player"} (#${this.selected})`;
  }
}
