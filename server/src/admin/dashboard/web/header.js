// The server's name and state, and the account.

import { Refusal, checkHealth, logOut, query, refusal } from "./api.js";
import { byId, make, setChildren, setText } from "./dom.js";
import { span } from "./format.js";
import { poll } from "./poll.js";

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {string} version
 * @property {string} map
 * @property {number} players
 * @property {number} max_players
 * @property {number} queued
 * @property {string | null} next_job
 * @property {string | null} next_job_at
 * @property {number} tick_rate
 * @property {number} uptime_s
 * @property {boolean} paused
 * @property {boolean} advancing
 * @property {string | null} save_error
 * @property {string | null} backup_error
 * @property {string | null} access_error
 * @property {string | null} history_error
 * @property {string | null} backup_command_error
 * @property {string | null} job_error
 * @property {string | null} wipe_error
 * @property {string | null} webhook_error
 * @property {string | null} script_error
 */
/** @typedef {{account: string, role: string}} Who */

/** @type {Awaited<ReturnType<typeof checkHealth>>} */
let health = "well";
/**
 * Null if the last request for it failed.
 * @type {Status | null | undefined}
 */
let status;

/** @param {import("./world.js").World} world */
export function startHeader(world) {
  byId("logout").addEventListener("click", logOut);
  world.addEventListener("command", poll(2000, readStatus));
  poll(1000, readHealth);
  showAccount().catch(console.warn);
}

async function showAccount() {
  /** @type {Who | Refusal} */
  const who = await query("whoami").catch(refusal);
  if (who instanceof Refusal) return;
  byId("account").replaceChildren(
    who.account,
    make("span", "muted", who.role === who.account ? "" : ` · ${who.role}`),
  );
}

async function readHealth() {
  health = await checkHealth();
  show();
}

async function readStatus() {
  // A role without `status` is refused, which says nothing about the server.
  status = await query("status").catch((error) => (error instanceof Refusal ? undefined : null));
  show();
}

function show() {
  const isStale = health !== "well" || status === null;
  document.body.classList.toggle("stale", isStale);
  if (isStale) return showState(health === "offline" ? "Offline" : "Not responding", "bad");
  if (status) showStatus(status);
  else showState("Connected", "muted");
}

/** @param {Status} status */
function showStatus(status) {
  document.title = `${status.name} · Dashboard`;
  setText(byId("server-name"), status.name);
  const queued = status.queued ? `, ${status.queued} waiting` : "";
  setText(byId("player-count"), `${status.players} of ${status.max_players}${queued}`);
  const facts = [status.map, `${status.tick_rate} Hz`, `up ${span(status.uptime_s)}`, `v${status.version}`];
  if (status.next_job_at)
    facts.push(
      `${status.next_job} in ${span(Math.max(0, Date.parse(status.next_job_at) - Date.now()) / 1000)}`,
    );
  setText(byId("server-facts"), facts.join(" · "));

  const faults = [
    { title: "Cannot save", cause: status.save_error },
    { title: "Cannot save the access lists", cause: status.access_error },
    { title: "Cannot back up", cause: status.backup_error },
    { title: "Cannot save the history", cause: status.history_error },
    { title: "Cannot send a backup", cause: status.backup_command_error },
    { title: "Cannot wipe", cause: status.wipe_error },
    { title: "A job failed", cause: status.job_error },
    { title: "A webhook is failing", cause: status.webhook_error },
    { title: "A script has a fault", cause: status.script_error },
  ].filter(({ cause }) => cause);
  setChildren(
    byId("faults"),
    faults.map(({ title, cause }) => make("p", "", make("b", "", title), `: ${cause}`)),
  );
  if (faults[0]) showState(faults[0].title, "bad");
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
