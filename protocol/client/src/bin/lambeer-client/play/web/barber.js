// Choosing a look: in a player's first visit, and at a barber. The game goes on behind it.

import { byId, find, freshPen, make, setChildren } from "./dom.js";
import { coloursOf } from "./figures.js";
import { act, handleHere, message } from "./link.js";
import { blob, slab } from "./marks.js";
import { game, mine, watch } from "./state.js";
import { spelt } from "./words.js";

/** @type {("hair" | "skin" | "eyes")[]} */
const PARTS = ["hair", "skin", "eyes"];

/** @type {import("./state.js").Appearance} */
let look = { female: false, hair: 0, skin: 0, eyes: 0 };
let hasAsked = false;

const style = () => /** @type {import("./state.js").Style | undefined} */ (mine("style"));

export const closeBarber = () => void (byId("barber").hidden = true);

function open() {
  look = { ...(game.me?.appearance ?? look) };
  byId("barber").hidden = false;
  show();
}

function drawPortrait() {
  const { pen, width, height } = freshPen(find("portrait", HTMLCanvasElement));
  const { hair, skin, eyes } = coloursOf(look);
  pen.translate(width / 2, height / 2);
  pen.scale(height, height);
  blob(pen, "#f2b544", 0, 0.58, look.female ? 0.42 : 0.52, 0.26);
  if (look.female) slab(pen, hair, 0, 0.1, 0.66, 0.5);
  blob(pen, hair, 0, -0.1, 0.33);
  blob(pen, skin, 0, 0.04, 0.26, 0.3);
  for (const x of [-0.1, 0.1]) blob(pen, eyes, x, 0, 0.06);
}

/** @type {(label: string, value: string) => HTMLElement} */
function stepper(label, value) {
  const step = Object.assign(make("button", "", label), { value });
  step.dataset.key = value;
  return step;
}

function show() {
  setChildren(byId("barber-parts"), [
    stepper(look.female ? "Female" : "Male", "female"),
    ...PARTS.map((part) => stepper(`${spelt(part)} ${look[part] + 1}/${style()?.choices[part]}`, part)),
  ]);
  drawPortrait();
}

byId("barber-parts").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const part = PARTS.find((name) => name === target.value);
  if (part) look[part] = (look[part] + 1) % (style()?.choices[part] ?? 1);
  else look.female = !look.female;
  show();
});
byId("barber-keep").addEventListener("click", () => {
  act(message("inventory.appearance/1", look));
  closeBarber();
});
byId("barber-close").addEventListener("click", closeBarber);
handleHere("barber", open);

watch(["me"], () => {
  if (hasAsked || !style()?.is_first) return;
  hasAsked = true;
  open();
});
