// Requests to the server. Paths are relative, so that a proxy may serve the page under a prefix.

import { find } from "./dom.js";

const STORED_AS = `lambeer-key ${location.pathname}`;
const PATIENCE_MS = 30_000;
const HEALTH_PATIENCE_MS = 3000;
const MAX_PAGES = 128;

let isLoggingOut = false;

/** @typedef {{pages?: number} & Record<string, any>} Paged */

/** A command's `error:` reply. */
export class Refusal extends Error {}

/** The answer to a login carries the session's key, which then lives where only this origin can read it. */
export function keepKey() {
  const meta = find("key", HTMLMetaElement);
  if (meta.content) localStorage.setItem(STORED_AS, meta.content);
  meta.remove();
  // Otherwise a reload would post the password again.
  history.replaceState(null, "", location.pathname);
}

/**
 * @param {string} path
 * @param {string} [body] Makes it a POST.
 */
function request(path, body) {
  return fetch(path, {
    method: body === undefined ? "GET" : "POST",
    body,
    headers: { "X-Lambeer-Key": localStorage.getItem(STORED_AS) ?? "" },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

/**
 * Makes a request, and leaves for the login form if the session has ended.
 * @param {string} path
 * @param {string} [body]
 */
async function send(path, body) {
  const response = await request(path, body);
  if (response.status === 401) {
    // A poll that is turned away while the admin logs out must not tell them that something went wrong.
    if (!isLoggingOut) location.replace("login?ended");
    // The page is going, and more requests would only start the navigation again.
    await new Promise(() => {});
  }
  return response;
}

/**
 * Whether the world is ticking. It waits behind no command, so a slow answer is a bad one.
 * @returns {Promise<"well" | "stalled" | "offline">}
 */
export async function checkHealth() {
  try {
    const { status } = await fetch("healthz", { signal: AbortSignal.timeout(HEALTH_PATIENCE_MS) });
    // Any other failure is a proxy's, which could not reach the server.
    return status === 200 ? "well" : status === 503 ? "stalled" : "offline";
  } catch (error) {
    return error instanceof DOMException && error.name === "TimeoutError" ? "stalled" : "offline";
  }
}

/** @param {string} path */
export async function get(path) {
  const response = await send(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response;
}

/**
 * Runs a line, and returns its reply, which may start with `error:`.
 * @param {string} line
 */
export async function run(line) {
  const response = await send("api/command", line);
  const reply = await response.text();
  if (!response.ok && !reply.startsWith("error:")) throw new Error(`the server answered ${response.status}`);
  return reply;
}

/**
 * Runs a query for its JSON.
 * @param {string} line
 * @param {string} [list] The key of the array to gather from every page.
 * @returns {Promise<any>}
 */
export async function query(line, list, mostPages = MAX_PAGES) {
  /** @param {string} flags */
  const ask = async (flags) => {
    const reply = await run(`${line} ${flags}`);
    if (reply.startsWith("error:")) throw new Refusal(reply.slice("error:".length).trim());
    return JSON.parse(reply);
  };
  /** @type {Paged} */
  const whole = await ask("--json");
  for (let page = 2, pages = whole.pages ?? 1; list && page <= Math.min(pages, mostPages); page++) {
    /** @type {Paged} */
    const next = await ask(`--json --page ${page}`);
    whole[list].push(...next[list]);
    pages = next.pages ?? 1;
  }
  return whole;
}

/**
 * Makes typed text one word of a command, whatever is in it. Commands have no way to write a double quote in one.
 * @param {string} text
 */
export const quoted = (text) => `"${text.trim().replaceAll('"', "'")}"`;

/**
 * For `catch`: turns a refusal into a value, and lets a network failure through.
 * @param {unknown} error
 */
export function refusal(error) {
  if (error instanceof Refusal) return error;
  throw error;
}

export async function logOut() {
  isLoggingOut = true;
  // Without its key the session is useless, even if the server cannot be told.
  await request("api/logout", "").catch(() => {});
  localStorage.removeItem(STORED_AS);
  location.replace("login");
}
