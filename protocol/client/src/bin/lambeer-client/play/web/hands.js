// The strip that shows both hands, and the slots that have number keys.

import { byId, make, setChildren } from "./dom.js";
import { BACK, contents, inSlot, kindOf, mainChoice, QUICK, title } from "./items.js";
import { act } from "./link.js";
import { game, watch } from "./state.js";

export const NUMBERED = [...QUICK, ...BACK];

/** @param {string} slot */
export function useSlot(slot) {
  const item = inSlot(slot);
  const choice = item && mainChoice(item);
  if (choice) act(choice[1]);
}

/** @param {"left" | "right"} side */
function hand(side) {
  const [item, other] = [inSlot(`${side}_hand`), inSlot(side === "left" ? "right_hand" : "left_hand")];
  const isShared = other && kindOf(other).twoHanded;
  const notes = item ? [...contents(item), ...(item.weapon?.automatic ? ["auto"] : [])] : [];
  const note = item && item.id === game.inventory.handling ? "working…" : notes.join(" · ");
  const name = item ? title(item) : isShared ? "Two-handed" : "Empty";
  const element = make(
    "div",
    item ? "hand" : "hand empty",
    make("em", "", `${side} hand`),
    make("b", "", name),
    make("small", "", note),
  );
  element.id = `${side}-hand`;
  return element;
}

watch(["inventory", "rules"], () => {
  const slots = NUMBERED.flatMap((slot, at) => {
    const item = inSlot(slot);
    return item ? [make("span", "", make("kbd", "", String(at + 1)), title(item))] : [];
  });
  setChildren(byId("hands"), [hand("left"), hand("right")]);
  setChildren(byId("slots"), slots);
});
