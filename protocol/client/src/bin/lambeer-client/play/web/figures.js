// Bodies, and what they wear and hold.

import { camera, drawAt, toScreen } from "./camera.js";
import { HANDS, kindOf } from "./items.js";
import { blob, caption, slab, stroke } from "./marks.js";
import { notesOf, placeOf, radians, valueOf } from "./state.js";

/** @typedef {import("./state.js").Body} Body */

/** Bodies are drawn larger than life, to be legible. */
const SCALE = 1.4;
/** The server only numbers the choices of look, and each client draws them in its own way. */
const HAIRS = [
  "#5b4130",
  "#1f1a17",
  "#d8b35a",
  "#a4441f",
  "#8a6a45",
  "#c9ccd1",
  "#3d2a20",
  "#e6d7a8",
  "#6e2f4f",
  "#2f5f8f",
  "#3f7d52",
  "#d9772b",
];
const SKINS = ["#e3b98f", "#f5d7bd", "#d29f72", "#bd8659", "#a06c42", "#845333", "#653d26", "#4a2c1c"];
const EYES = ["#6b4423", "#4f8fd0", "#4c9a5f", "#8d99a6", "#b98a2f", "#2a2320"];

/** @param {import("./state.js").Appearance} appearance */
export const coloursOf = ({ hair, skin, eyes }) => ({
  hair: HAIRS[hair % HAIRS.length] ?? "",
  skin: SKINS[skin % SKINS.length] ?? "",
  eyes: EYES[eyes % EYES.length] ?? "",
});

/** @type {(pen: CanvasRenderingContext2D, body: Body, isMe: boolean) => void} */
export function drawBody(
  pen,
  { position, yaw, stance, aim, blood, outfit: slots, appearance, fields },
  isMe,
) {
  const { hair, skin } = coloursOf(appearance);
  const outfit = Object.fromEntries(slots);
  const asleep = valueOf(fields, "asleep");
  const coat = isMe ? "#f2b544" : "#6fa8dc";
  drawAt(pen, placeOf(position), radians(yaw), () => {
    const scale = stance === "crouched" ? SCALE * 0.85 : SCALE;
    pen.scale(scale, scale);
    if (stance === "prone" || asleep) {
      slab(pen, "#3b4656", 0, 0.75, 0.34, 0.6);
      blob(pen, coat, 0, 0.3, 0.25, 0.32);
    }
    if (!asleep)
      HANDS.forEach((slot, side) => drawHand(pen, skin, outfit[slot], side ? 1 : -1, aim !== "hip"));
    if ("backpack" in outfit) slab(pen, "#6b5a3c", 0, 0.21, 0.36, 0.22);
    if ("back1" in outfit || "back2" in outfit)
      stroke(pen, "#20252c", 0.07, [
        [-0.34, 0.3],
        [0.34, 0.16],
      ]);
    blob(pen, coat, 0, 0, 0.33, 0.19);
    if (blood) blob(pen, "#8c1d1d", 0.17, 0, 0.035 * (blood + 1));
    if (appearance.female) blob(pen, hair, 0, 0.14, 0.08, 0.1);
    blob(pen, "head" in outfit ? "#56614b" : hair, 0, -0.02, 0.14);
  });
}

/** @type {(pen: CanvasRenderingContext2D, skin: string, kind: number | undefined, side: number, isRaised: boolean) => void} */
function drawHand(pen, skin, kind, side, isRaised) {
  const held = kind === undefined ? undefined : kindOf({ kind });
  const [x, y] = isRaised ? [side * 0.11, -0.36] : [side * 0.25, -0.22];
  const lengthM = held?.is_two_handed ? 0.7 : 0.32;
  if (held?.weapon)
    slab(pen, held.weapon.is_firearm ? "#262b33" : "#c3c9cf", x, y - lengthM / 2, 0.09, lengthM);
  else if (held) slab(pen, "#e8e2d0", x, y - 0.1, 0.16, 0.16);
  blob(pen, skin, x, y, 0.07);
}

/** @type {(pen: CanvasRenderingContext2D, body: Body) => void} */
export function drawName(pen, { position, name, outfit, fields }) {
  const [x, y] = toScreen(placeOf(position));
  const clear = 0.7 * camera.pxPerM;
  const held = outfit
    .filter(([slot]) => HANDS.includes(slot))
    .flatMap(([, kind]) => kindOf({ kind })?.label ?? []);
  caption(pen, name, "#fff", x, y - clear - 2);
  caption(pen, [...notesOf(fields), ...held].join(" · "), "#c4cfdd", x, y + clear + 10);
}
