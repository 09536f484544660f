// The server's name and state, and the account.

import { Refusal, logOut, query, refusal } from "./api.js";
import { byId, make, setText } from "./dom.js";
import { span } from "./format.js";
import { poll } from "./poll.js";

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {string} version
 * @property {string} map
 * @property {number} players
 * @property {number} max_players
 * @property {number} tick_rate
 * @property {number} uptime_s
 * @property {boolean} paused
 * @property {boolean} advancing
 * @property {string | null} save_error
 */

/** @param {import("./world.js").World} world */
export function startHeader(world) {
  byId("logout").addEventListener("click", logOut);
  world.addEventListener("command", poll(2000, showStatus));
  showAccount().catch(console.warn);
}

async function showAccount() {
  /** @type {{account: string, role: string} | Refusal} */
  const who = await query("whoami").catch(refusal);
  if (who instanceof Refusal) return;
  byId("account").replaceChildren(
    who.account,
    make("span", "muted", who.role === who.account ? "" : ` · ${who.role}`),
  );
}

async function showStatus() {
  /** @type {Status} */
  let status;
  try {
    status = await query("status");
  } catch (error) {
    return showState(error instanceof Refusal ? "Not responding" : "Offline", "bad");
  }
  document.title = `${status.name} · Dashboard`;
  setText(byId("server-name"), status.name);
  setText(byId("player-count"), `${status.players} of ${status.max_players}`);
  const facts = [status.map, `${status.tick_rate} Hz`, `up ${span(status.uptime_s)}`, `v${status.version}`];
  setText(byId("server-facts"), status.save_error ?? facts.join(" · "));
  if (status.save_error) showState("Cannot save", "bad");
  else if (status.advancing) showState("Advancing", "warn");
  else if (status.paused) showState("Paused", "warn");
  else showState("Live", "good");
}

/**
 * @param {string} text
 * @param {string} tone
 */
function showState(text, tone) {
  setText(byId("state"), text);
  byId("state").className = `pill ${tone}`;
}
