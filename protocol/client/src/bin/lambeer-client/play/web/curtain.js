// What covers the game: loading, death and disconnection.

import { byId, find, setChildren } from "./dom.js";
import { act, ask, message, Refusal } from "./link.js";
import { game, mine, notesOf, watch } from "./state.js";
import { button } from "./verbs.js";

const REPLACED = 409;
const DISCONNECTED = 410;

const choice = find("curtain-choice", HTMLButtonElement);

/** @type {(title: string, text: string, label: string, choose: () => void) => void} */
function show(title, text, label, choose) {
  byId("curtain-title").textContent = title;
  byId("curtain-text").textContent = text;
  Object.assign(choice, { textContent: label, onclick: choose, hidden: false, disabled: false });
  byId("curtain").hidden = false;
  choice.focus();
}

/** What was last shown of the player's death, or null while they live. @type {string | null | undefined} */
let shownDeath;
/** @param {{id: number, position: number[], wait_s: number}} bed */
function bedButton({ id, position: [x, , z], wait_s: waitS }) {
  const label = `Respawn at your bed at ${x} ${z}${waitS ? `, in ${waitS} s` : ""}`;
  return Object.assign(button(label, message("sleep.respawn/1", { bed: id })), { disabled: waitS > 0 });
}

watch(["me"], () => {
  const beds = mine("beds");
  setChildren(byId("curtain-beds"), Array.isArray(beds) ? beds.map(bedButton) : []);
  // The curtain hides the HUD, whose notes may say how long there is to wait.
  const notes = notesOf(game.me?.fields ?? []).map((note) => `${note}.`);
  const lines = [game.me?.death?.text ?? "", "All that you carried is on your corpse.", ...notes];
  const death = game.me?.is_alive ? null : lines.join(" ");
  if (death === shownDeath) return;
  shownDeath = death;
  if (death === null) {
    byId("curtain").hidden = true;
    choice.blur();
  } else show("You died", death, "Respawn", () => act(message("core.respawn/1")));
});

/** @param {unknown} error Why the polling ended. */
export function showEnd(error) {
  setChildren(byId("curtain-beds"), []);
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
