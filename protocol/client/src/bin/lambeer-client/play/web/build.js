// Build mode: the list of tools, the ghost of a piece, and what the keys do meanwhile.

import { camera, cursor, toScreen } from "./camera.js";
import { byId, make, setChildren, setText } from "./dom.js";
import { act } from "./link.js";
import { caption } from "./marks.js";
import { game, placeOf, watch } from "./state.js";
import { drawPiece, kindOfPiece, storeyShown } from "./structures.js";

/** The tools for a piece that stands, each with its key. @type {[work: string, label: string, key: string][]} */
const WORKS = [
  ["upgrade", "Upgrade", "F"],
  ["repair", "Repair", "H"],
  ["take_back", "Take back", "G"],
];

/** The id of a kind of piece, or one of those works. */
let tool = "foundation";
let yaw = 0;

const work = () => WORKS.find(([id]) => id === tool)?.[0];

export const toggleBuilding = () => act({ do: "build_mode", is_on: !game.building.is_on });

/** What to post in each poll: `Tools` in building.rs. @param {boolean} isShifted */
export const tools = (isShifted) => ({
  kind: work() ? "" : tool,
  yaw,
  is_above: isShifted,
  cursor: cursor(),
});

/** @param {string | undefined} id */
function pick(id) {
  tool = id ?? tool;
  showBar();
}

/**
 * Does what a key or a button means in build mode, and returns whether it means anything there.
 * @type {(code: string, isShifted: boolean) => boolean}
 */
export function pressWhileBuilding(code, isShifted) {
  if (!game.building.is_on) return false;
  const digit = /^Digit([1-9])$/.exec(code)?.[1];
  const keyed = WORKS.find(([, , key]) => code === `Key${key}`);
  if (digit) pick(game.pieces.kinds[Number(digit) - 1]?.id);
  else if (keyed) pick(keyed[0]);
  else if (code === "KeyR") yaw = (yaw + (isShifted ? 15 : 90)) % 360;
  else if (code === "Mouse0") act({ do: "build", work: work() ?? "place" });
  else return false;
  return true;
}

/** @param {import("./state.js").Grade | undefined} grade */
function costOf(grade) {
  if (!grade) return "";
  const [kind, count] = grade.cost;
  const carried = game.inventory.carried.reduce(
    (sum, item) => sum + (item.kind === kind ? item.count : 0),
    0,
  );
  return `${count} ${game.rules.kinds[kind]?.label ?? ""} (you carry ${carried})`;
}

/** Says what a click would do with the tool, or why it would do nothing. */
function advice() {
  const { preview, pointed } = game.building;
  if (!work())
    return preview?.refusal?.text ?? `Click to build it, for ${costOf(game.pieces.grades[0])}. R turns it.`;
  if (!pointed) return "Point at a piece. Hold Shift for the ceiling.";
  const next = game.pieces.grades[pointed.grade + 1];
  if (tool !== "upgrade") return tool === "repair" ? "Click to repair it." : "Click to take it back.";
  return next
    ? `Click to make it ${next.label.toLowerCase()}, for ${costOf(next)}.`
    : "It has the best grade.";
}

function showBar() {
  byId("build-tools").hidden = byId("build-advice").hidden = !game.building.is_on;
  byId("build-tab").hidden = game.pieces.kinds.length === 0;
  byId("build-tab").ariaPressed = String(game.building.is_on);
  if (!game.building.is_on) return;
  /** @type {(id: string, label: string, key: string) => HTMLElement} */
  const choice = (id, label, key) => {
    const element = make("button", "", key && make("kbd", "", key), label);
    element.dataset.key = id;
    element.ariaPressed = String(id === tool);
    return element;
  };
  const kinds = game.pieces.kinds.map(({ id, label }, at) => choice(id, label, at < 9 ? String(at + 1) : ""));
  setChildren(byId("build-tools"), [...kinds, ...WORKS.map((one) => choice(...one))]);
  setText(byId("build-advice"), advice());
  byId("build-advice").classList.toggle("bad", !work() && Boolean(game.building.preview?.refusal));
}

/** Draws the ghost of a piece, or marks the piece under the cursor and says how sound it is. @param {CanvasRenderingContext2D} pen */
export function drawGhost(pen) {
  const { is_on: isOn, preview, pointed } = game.building;
  if (preview) {
    const tone = preview.refusal ? "255 110 110" : "110 235 170";
    drawPiece(pen, preview.piece, () => `rgb(${tone} / 0.45)`, `rgb(${tone})`);
  }
  const grade = pointed && game.pieces.grades[pointed.grade];
  if (!pointed || !grade || preview || !(isOn || pointed.health < grade.health)) return;
  if (isOn) drawPiece(pen, pointed, () => "#f2b54450", "#f2b544");
  const [x, y] = toScreen(placeOf(pointed.position));
  const name = `${grade.label} ${kindOfPiece(pointed)?.label.toLowerCase()}`;
  caption(pen, `${name} · ${pointed.health}/${grade.health}`, "#fff", x, y + 0.5 * camera.pxPerM + 12);
}

watch(["building", "pieces", "inventory"], showBar);
watch(["me", "structure_news"], () => {
  const storey = game.me && storeyShown(game.me.position);
  setText(byId("storey"), storey ? `Storey ${storey}` : "");
});
byId("build-tab").addEventListener("click", toggleBuilding);
byId("build-tools").addEventListener("click", ({ target }) => {
  if (target instanceof Element) pick(target.closest("button")?.dataset.key);
});
