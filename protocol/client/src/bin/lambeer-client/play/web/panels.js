// The side panel, which shows one page at a time.

import { byId } from "./dom.js";

const NAMES = ["inventory", "crafting", "activities", "map", "guide"];

let open = "";

/** @param {string} name Empty for none. */
export function openPanel(name) {
  open = name;
  byId("panel").hidden = !name;
  byId("panel").className = `card ${name}`;
  for (const other of NAMES) {
    byId(other).hidden = other !== name;
    byId(`${other}-tab`).ariaPressed = String(other === name);
  }
}

/** @param {string} name */
export const togglePanel = (name) => openPanel(open === name ? "" : name);

for (const name of NAMES) byId(`${name}-tab`).addEventListener("click", () => togglePanel(name));
