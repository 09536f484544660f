// The keypad, which asks for the four digits that a lock's verbs need.

import { byId, find, make, setText } from "./dom.js";
import { act, handleHere, message } from "./link.js";
import { game } from "./state.js";

const DIGITS = 4;

const dialog = find("keypad", HTMLDialogElement);
const code = find("keypad-code", HTMLInputElement);
/** The verb that the code is for, and its thing. */
let asked = { verb: "", thing: 0 };

handleHere("keypad", ({ verb, thing, label }) => {
  asked = { verb: String(verb), thing: Number(thing) };
  setText(byId("keypad-title"), `${game.things.find(({ id }) => id === thing)?.label}: ${label}`);
  code.value = "";
  dialog.showModal();
});

/** The code is sent as soon as it is whole. @param {string} typed */
function enter(typed) {
  code.value = typed.replaceAll(/\D/g, "").slice(0, DIGITS);
  if (code.value.length < DIGITS) return;
  act(message(`building.${asked.verb}/1`, { thing: asked.thing, code: code.value }));
  dialog.close();
}

byId("keypad-keys").append(
  ...["1", "2", "3", "4", "5", "6", "7", "8", "9", "Clear", "0", "Close"].map((label) => {
    const key = make("button", "", label);
    key.addEventListener("click", () => {
      if (label === "Close") dialog.close();
      else enter(label === "Clear" ? "" : code.value + label);
      code.focus();
    });
    return key;
  }),
);
code.addEventListener("input", () => enter(code.value));
// The digits must not also pick quick slots.
dialog.addEventListener("keydown", (event) => event.stopPropagation());
