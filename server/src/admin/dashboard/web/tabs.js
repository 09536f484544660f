// Switching between the console and the logs.

import { byId } from "./dom.js";

/** @param {() => void} onSwitch */
export function startTabs(onSwitch) {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  for (const chosen of tabs) {
    chosen.addEventListener("click", () => {
      for (const tab of tabs) {
        tab.ariaSelected = String(tab === chosen);
        byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
      }
      onSwitch();
    });
  }
}
