// The side panel, which shows one page at a time.

import { byId, controlsIn } from "./dom.js";
import { isDown } from "./downed.js";

const NAMES = ["inventory", "crafting", "activities", "team", "map", "guide"];
const SCROLL_PX = 60;

let open = "";
/** How far each page was scrolled when it was last shown. @type {Map<string, number>} */
const scrolled = new Map();

/** @param {string} name Empty for none. */
export function openPanel(name) {
  scrolled.set(open, byId("panel").scrollTop);
  open = name;
  // A control that kept the focus would take the next jump as a click.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  byId("panel").hidden = !name;
  byId("panel").className = `card ${name}`;
  for (const other of NAMES) {
    byId(other).hidden = other !== name;
    byId(`${other}-tab`).ariaPressed = String(other === name);
  }
  byId("panel").scrollTop = scrolled.get(name) ?? 0;
}

/** @param {string} name */
export const togglePanel = (name) => openPanel(open === name ? "" : name);

/** Returns which verbs the page is showing, so that the server works out no others. */
export const scope = () =>
  ["inventory", "crafting", "activities"].includes(open) || isDown() ? "everything" : "slots";

/**
 * Whether a key is for the panels and not for the game. While a panel is open the arrows move through it. Once a
 * control has the focus, Enter and Space press it. Tab moves on from it too, unless it is in the panel that Tab closes.
 * @param {KeyboardEvent} event
 */
export function isForPanel(event) {
  const hasFocus = document.activeElement !== document.body;
  if (event.code === "Tab")
    return event.shiftKey || (hasFocus && !byId("panel").contains(document.activeElement));
  if (event.code === "Enter" || event.code === "Space") return hasFocus;
  if (!open || !event.code.startsWith("Arrow")) return false;
  event.preventDefault();
  const controls = controlsIn(byId("panel"));
  const step = event.code === "ArrowDown" || event.code === "ArrowRight" ? 1 : -1;
  const at = controls.findIndex((control) => control === document.activeElement);
  if (controls.length === 0) byId("panel").scrollBy(0, step * SCROLL_PX);
  else controls.at(at < 0 ? Math.min(step, 0) : (at + step) % controls.length)?.focus();
  return true;
}

for (const name of NAMES) byId(`${name}-tab`).addEventListener("click", () => togglePanel(name));
