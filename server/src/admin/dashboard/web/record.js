// The selected player's record: names, play time, sanctions, notes and addresses.

import { query } from "./api.js";
import { make } from "./dom.js";
import { dateAndTime, span } from "./format.js";
import { poll } from "./poll.js";
import { may } from "./rights.js";
import { keepFilled } from "./steady.js";
import { playerLink } from "./table.js";

/**
 * @typedef {object} Whois
 * @property {string} identity
 * @property {boolean} online
 * @property {string[]} names
 * @property {string | null} first_seen
 * @property {string | null} last_seen
 * @property {number} joins
 * @property {number} play_time_s
 * @property {string | null} ban
 * @property {Stay[]} sessions
 * @property {Remark[] | null} sanctions
 * @property {Remark[] | null} notes
 * @property {Address[] | null} addresses
 * @property {OtherKey[] | null} other_keys
 * @property {Record<string, number | null>} more
 */
/** @typedef {{joined: string, length_s: number | null}} Stay */
/** @typedef {{at: string, text: string}} Remark */
/** @typedef {{address: string, last_seen: string}} Address */
/** @typedef {{id: number | null, name: string, address: string}} OtherKey */

/** @param {import("./world.js").World} world */
export function startRecord(world) {
  keepFilled(world, "record", 10_000, async () => show(world, await query(`whois #${world.selected}`)));
  // The Ban and Unban buttons need this on every tab.
  const checkBan = poll(30_000, async () => {
    const id = world.selected;
    if (id === undefined || !may("whois") || !may("bans")) return;
    /** @type {Whois} */
    const { ban } = await query(`whois #${id}`);
    if (id === world.selected) world.learn({ isBanned: ban !== null });
  });
  world.on(["select", "command", "rights"], checkBan);
}

/**
 * @param {import("./world.js").World} world
 * @param {Whois} who
 */
function show(world, who) {
  const facts = {
    Names: who.names.join(", "),
    "First seen": dateAndTime(who.first_seen),
    "Last seen": who.online ? "Online now" : dateAndTime(who.last_seen),
    "Play time": `${span(who.play_time_s)}, in ${who.joins} ${who.joins === 1 ? "session" : "sessions"}`,
    Key: who.identity,
  };
  const pairs = Object.entries(facts).flatMap(([name, text]) => [
    make("dt", "", name),
    Object.assign(make("dd", "", text), { title: text }),
  ]);
  /** @param {Remark} remark */
  const remark = ({ at, text }) => [text, make("small", "", dateAndTime(at))];
  /** @type {(title: string, key: string, rows: (Node | string)[][] | undefined) => HTMLElement[]} */
  const section = (title, key, rows) => {
    if (!rows) return [];
    const all = [...rows, ...(who.more[key] ? [[`and ${who.more[key]} more`]] : [])];
    const items = (all.length > 0 ? all : [["None"]]).map((row) => make("li", "", ...row));
    return [make("h3", "", title), make("ul", "", ...items)];
  };
  return [
    make("p", "bad", who.ban ? `Now ${who.ban}` : ""),
    make("dl", "", ...pairs),
    ...section("Sanctions", "sanctions", who.sanctions?.map(remark)),
    ...section("Notes", "notes", who.notes?.map(remark)),
    ...section(
      "Addresses",
      "addresses",
      who.addresses?.map(({ address, last_seen }) => [address, make("small", "", dateAndTime(last_seen))]),
    ),
    ...section(
      "Other keys at those addresses",
      "other_keys",
      who.other_keys?.map((other) => [playerLink(world, other), make("small", "", other.address)]),
    ),
    ...section(
      "Latest sessions",
      "sessions",
      who.sessions.map(({ joined, length_s }) => [
        dateAndTime(joined),
        make("small", "", length_s === null ? "until now" : span(length_s)),
      ]),
    ),
  ];
}
