// Doing the verbs that the server offers, and making buttons for them.

import { make } from "./dom.js";

/** @typedef {import("./state.js").Verb} Verb */
/** @typedef {"player" | {item: number} | {thing: number} | {body: number}} Target */

/** These verbs are offered without their code, which the keypad asks for. */
const NEED_A_CODE = ["enter_code", "set_code"];

/** @type {(target: Target, verb: Verb) => import("./link.js").Action} */
export function invoke(target, { id, label }) {
  if (NEED_A_CODE.includes(id) && typeof target === "object" && "thing" in target)
    return { do: "keypad", verb: id, thing: target.thing, label };
  // A barber's verb is offered with the look that the player has, and the page asks for a new one.
  return id === "restyle" ? { do: "barber" } : { do: "verb", target, id };
}

/** @param {Verb[]} verbs */
export const working = (verbs) => verbs.filter((verb) => verb.refusal === null);

/**
 * Makes a button that carries its actions as data, so that two which look equal to `setChildren` do the same.
 * @param {string} label
 * @param {import("./link.js").Action[]} actions
 */
export function button(label, ...actions) {
  const element = make("button", "", label);
  element.dataset.actions = element.dataset.key = JSON.stringify(actions);
  return element;
}

/**
 * Makes a button for each verb that would work. If the obvious one would not, it says why.
 * @type {(target: Target, verbs: Verb[]) => HTMLElement}
 */
export function choices(target, verbs) {
  const buttons = working(verbs).map((verb) => button(verb.label, invoke(target, verb)));
  const refusal = verbs[0]?.is_default ? verbs[0].refusal : null;
  return make("div", "choices", ...buttons, ...(refusal ? [make("small", "why", refusal)] : []));
}
