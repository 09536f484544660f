// The known map: whole in its panel, and around the player in the corner.

import { planTrip, shown } from "./activities.js";
import { camera } from "./camera.js";
import { byId, find, freshPen, paint, penOf } from "./dom.js";
import { act, ask } from "./link.js";
import { drawMarkersOnChart } from "./markers.js";
import { caption, route, stroke } from "./marks.js";
import { game, radians } from "./state.js";
import { teamCommand } from "./team.js";
import { drawZones } from "./zones.js";

/** @typedef {import("./state.js").Place} Place */

const PICTURE_PX = 768;
const CORNER_M = 110;
const GRID_M = 100;
const MOST_ZOOM = 8;
/** The share of the panel that an arrow key moves the cross by. */
const CROSS_STEP = 0.025;
const DRAW_EVERY_MS = 150;
const LEARN_EVERY_MS = 1000;

const whole = find("chart", HTMLCanvasElement);
const corner = find("minimap", HTMLCanvasElement);

/** @param {import("./land.js").Land} land */
function paintLand({ sizeM, solids, colourAt }) {
  /** @param {number} pixel */
  const metres = (pixel) => ((pixel + 0.5) / PICTURE_PX - 0.5) * sizeM;
  const picture = paint(PICTURE_PX, (column, row) => colourAt(metres(column), metres(row), false));
  const pen = Object.assign(penOf(picture), { fillStyle: "#e2d3b8" });
  for (const { at, half, yaw } of solids) {
    pen.setTransform(PICTURE_PX / sizeM, 0, 0, PICTURE_PX / sizeM, PICTURE_PX / 2, PICTURE_PX / 2);
    pen.translate(at[0], at[2]);
    pen.rotate(-yaw);
    pen.fillRect(-half[0], -half[2], 2 * half[0], 2 * half[2]);
  }
  return picture;
}

/** @param {import("./land.js").Land} land */
export function startCharts(land) {
  const { sizeM } = land;
  const picture = paintLand(land);
  /** @type {HTMLCanvasElement | null} */
  let fog = null;
  let known = new Uint8Array();
  let wholeM = sizeM;
  /** Where the keyboard points, as shares of the panel's width and height. @type {[number, number]} */
  let cross = [0.5, 0.5];
  /** The player, or as near as keeps the panel on the map. @returns {Place} */
  const middleOfWhole = () => {
    const [x, z] = camera.at;
    const mostM = (sizeM - wholeM) / 2;
    return [Math.max(-mostM, Math.min(mostM, x)), Math.max(-mostM, Math.min(mostM, z))];
  };

  /** @type {(canvas: HTMLCanvasElement, middle: Place, spanM: number) => void} */
  function draw(canvas, middle, spanM) {
    const { pen, width: px } = freshPen(canvas);
    /** @type {(place: Place) => [number, number]} */
    const toPixel = ([x, z]) => [((x - middle[0]) / spanM + 0.5) * px, ((z - middle[1]) / spanM + 0.5) * px];
    const sidePx = (sizeM / spanM) * px;
    if (fog)
      for (const layer of [picture, fog])
        pen.drawImage(layer, ...toPixel([-sizeM / 2, -sizeM / 2]), sidePx, sidePx);
    const edgeM = sizeM / 2;
    for (let atM = -Math.floor(edgeM / GRID_M) * GRID_M; atM <= edgeM; atM += GRID_M) {
      stroke(pen, "#ffffff14", 1, [toPixel([atM, -edgeM]), toPixel([atM, edgeM])]);
      stroke(pen, "#ffffff14", 1, [toPixel([-edgeM, atM]), toPixel([edgeM, atM])]);
    }
    drawZones(pen, toPixel, px / spanM);
    route(pen, shown.route.map(toPixel));
    drawMarkersOnChart(pen, toPixel, canvas === whole);
    if (canvas === document.activeElement) {
      const [x, y] = cross.map((share) => share * px);
      caption(pen, "+", "#fff", x ?? 0, (y ?? 0) + 4);
    }
    pen.translate(...toPixel(camera.at));
    pen.rotate(-radians(game.me?.yaw ?? 0));
    stroke(pen, "#0b0f14", 6, [
      [-4, 4],
      [0, -5],
      [4, 4],
    ]);
    stroke(pen, "#f2b544", 3, [
      [-4, 4],
      [0, -5],
      [4, 4],
    ]);
  }

  async function learn() {
    const cells = new Uint8Array(await (await ask("known")).arrayBuffer());
    const side = Math.sqrt(cells.length);
    if (cells.length !== known.length || cells.some((cell, at) => cell !== known[at]))
      fog = paint(side, (column, row) => [16, 21, 28, 255 - 16 * Math.sqrt(cells[row * side + column] ?? 0)]);
    known = cells;
    setTimeout(keepLearning, LEARN_EVERY_MS);
  }
  // When the client has gone, the polling ends too, and the curtain says so.
  const keepLearning = () => learn().catch(() => {});
  keepLearning();

  setInterval(() => {
    draw(corner, camera.at, CORNER_M);
    if (!byId("map").hidden) draw(whole, middleOfWhole(), wholeM);
  }, DRAW_EVERY_MS);
  /** Previews a trip to a point of the panel, or marks it. @type {(across: number, down: number, isMark: boolean) => void} */
  function choose(across, down, isMark) {
    const [x, z] = middleOfWhole();
    /** @type {Place} */
    const place = [x + (across - 0.5) * wholeM, z + (down - 0.5) * wholeM];
    if (isMark) act(teamCommand(`mark ${place.map(Math.round).join(" ")}`));
    else planTrip(place);
  }
  /** @param {number} steps Positive zooms out. */
  const zoom = (steps) => (wholeM = Math.min(sizeM, Math.max(sizeM / MOST_ZOOM, wholeM * 1.25 ** steps)));
  whole.addEventListener("click", ({ offsetX, offsetY, shiftKey }) => {
    choose(offsetX / whole.clientWidth, offsetY / whole.clientHeight, shiftKey);
    whole.blur();
  });
  whole.addEventListener("focus", () => {
    const [x, z] = middleOfWhole();
    cross = [(camera.at[0] - x) / wholeM + 0.5, (camera.at[1] - z) / wholeM + 0.5];
  });
  whole.addEventListener("wheel", ({ deltaY }) => zoom(Math.sign(deltaY)), { passive: true });
  whole.addEventListener("keydown", ({ key, shiftKey }) => {
    /** @type {(share: number, less: string, more: string) => number} */
    const moved = (share, less, more) =>
      Math.max(0, Math.min(1, share + CROSS_STEP * (Number(key === more) - Number(key === less))));
    cross = [moved(cross[0], "ArrowLeft", "ArrowRight"), moved(cross[1], "ArrowUp", "ArrowDown")];
    zoom(Number(key === "-") - Number(key === "+" || key === "="));
    if (key === "Enter") choose(...cross, shiftKey);
  });
}
