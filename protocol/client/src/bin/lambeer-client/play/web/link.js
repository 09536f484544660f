// Talking to lambeer-client. One poll is in flight at a time, which keeps presses in order.

import { apply, game } from "./state.js";

/** @typedef {{do: string} & Record<string, unknown>} Action A `Press` in controls.rs. */

const POLL_MS = 20;
/** Keeps a poll within the client's bound on a body. */
const MAX_ACTIONS_A_POLL = 48;

/** @type {Action[]} */
const waiting = [];
/** What to call once the next poll has been answered. @type {((value?: unknown) => void)[]} */
const listeners = [];
/** @type {Map<string, (action: Action) => void>} */
const handlers = new Map();
let page = 0;

/** The client's answer was not a success. */
export class Refusal extends Error {
  /** @type {number} */
  status;

  /**
   * @param {number} status
   * @param {string} text
   */
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

/**
 * @param {string} route
 * @param {RequestInit} [options]
 */
export async function ask(route, options) {
  const answer = await fetch(route, options);
  if (!answer.ok) throw new Refusal(answer.status, await answer.text());
  return answer;
}

/** @param {Action[]} actions */
export function act(...actions) {
  for (const action of actions) (handlers.get(action.do) ?? ((sent) => waiting.push(sent)))(action);
}

/** Has the page itself deal with one sort of action. @type {(name: string, handle: (action: Action) => void) => void} */
export const handleHere = (name, handle) => void handlers.set(name, handle);

/** Makes an action out of a message's name on the wire and its fields. @type {(name: string, fields?: object) => Action} */
export const message = (name, fields = {}) => ({ do: "send", name, fields });

/** Waits until the next poll has been answered, and its news is in `game`. */
export const nextPoll = () => new Promise((done) => void listeners.push(done));

/** Returns whether the server has yet to say how the player's latest actions changed their verbs. */
export const areVerbsDue = () => game.rules.is_described && (waiting.length > 0 || !game.has_current_verbs);

/** Takes the controls from any other page. */
export async function claimControls() {
  ({ page } = await (await ask("claim", { method: "POST" })).json());
}

/**
 * Runs until the client refuses or has gone.
 * @param {() => object | null} held
 * @param {() => string} scope
 */
export async function keepPolling(held, scope) {
  for (;;) {
    const paced = new Promise((done) => setTimeout(done, POLL_MS));
    const body = JSON.stringify({
      page,
      held: held(),
      scope: scope(),
      actions: waiting.splice(0, MAX_ACTIONS_A_POLL),
    });
    apply(await (await ask("poll", { method: "POST", body })).json());
    for (const done of listeners.splice(0)) done();
    await paced;
  }
}

// If this is lost, the client lets go by itself after a silence.
addEventListener("pagehide", () =>
  navigator.sendBeacon("poll", JSON.stringify({ page, held: null, actions: [] })),
);

document.addEventListener("click", ({ target, detail }) => {
  const pressed = target instanceof Element ? target.closest("button") : null;
  if (pressed?.dataset.actions) act(...JSON.parse(pressed.dataset.actions));
  // A clicked control that kept the focus would take the next jump as another click.
  const focused = document.activeElement;
  if (detail > 0 && focused instanceof HTMLElement && !(focused instanceof HTMLInputElement)) focused.blur();
});
