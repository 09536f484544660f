// What covers the game: loading, death and disconnection.

import { byId, find } from "./dom.js";
import { act, ask, Refusal } from "./link.js";
import { game, watch } from "./state.js";

const REPLACED = 409;
const DISCONNECTED = 410;

const choice = find("curtain-choice", HTMLButtonElement);

/** @type {(title: string, text: string, label: string, choose: () => void) => void} */
function show(title, text, label, choose) {
  byId("curtain-title").textContent = title;
  byId("curtain-text").textContent = text;
  Object.assign(choice, { textContent: label, onclick: choose, hidden: false, disabled: false });
  byId("curtain").hidden = false;
}

/** @type {boolean | undefined} */
let wasAlive;
watch(["me"], () => {
  if (game.me?.alive === wasAlive) return;
  wasAlive = game.me?.alive;
  if (wasAlive) byId("curtain").hidden = true;
  else show("You died", "All that you carried is on your corpse.", "Respawn", () => act({ do: "respawn" }));
});

/** @param {unknown} error Why the turns ended. */
export function showEnd(error) {
  const status = error instanceof Refusal ? error.status : 0;
  const reload = () => location.reload();
  if (status === REPLACED) {
    show("Playing elsewhere", "Another tab has the controls.", "Play here", reload);
  } else if (status === DISCONNECTED) {
    show("Disconnected", /** @type {Refusal} */ (error).message, "Join again", () => {
      choice.disabled = true;
      ask("rejoin", { method: "POST" }).then(reload, showEnd);
    });
  } else {
    console.error(error);
    show(
      "The client is not answering",
      "If lambeer-client has stopped, run it again for a new address.",
      "Try again",
      reload,
    );
  }
}
