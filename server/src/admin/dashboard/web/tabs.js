// Switching between the tabs of a panel.

import { byId } from "./dom.js";

/** @param {() => void} onSwitch */
export function startTabs(onSwitch) {
  for (const list of document.querySelectorAll("[role=tablist]")) {
    const tabs = [...list.children];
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
}
