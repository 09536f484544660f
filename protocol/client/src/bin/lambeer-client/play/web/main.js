import "./barber.js";
import "./crafting.js";
import "./downed.js";
import "./feed.js";
import "./hands.js";
import "./hud.js";
import "./inventory.js";
import "./keypad.js";
import "./team.js";
import { startInspecting } from "./activities.js";
import { startCharts } from "./chart.js";
import { held } from "./controls.js";
import { showEnd } from "./curtain.js";
import { loadLand } from "./land.js";
import { claimControls, keepPolling } from "./link.js";
import { scope } from "./panels.js";
import { startScene } from "./scene.js";

try {
  await claimControls();
  const land = await loadLand();
  startScene(land);
  startCharts(land);
  startInspecting(land.sizeM);
  await keepPolling(held, scope);
} catch (error) {
  showEnd(error);
}
