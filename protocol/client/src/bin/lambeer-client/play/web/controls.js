// The keyboard and the mouse. Keys are named by position, so they work on any layout.

import { dropPlan, planTrip, setOff } from "./activities.js";
import { closeBarber } from "./barber.js";
import { pressWhileBuilding, toggleBuilding, tools } from "./build.js";
import { camera, cursor, zoom } from "./camera.js";
import { byId } from "./dom.js";
import { openChat, toast } from "./feed.js";
import { NUMBERED, useSlot } from "./hands.js";
import { openLoot } from "./inventory.js";
import { HANDS, inSlot, mainHand } from "./items.js";
import { act, areVerbsDue, nextPoll } from "./link.js";
import { closeNotice } from "./notice.js";
import { isForPanel, openPanel, togglePanel } from "./panels.js";
import { game } from "./state.js";
import { underCursor, usable } from "./targets.js";
import { SEAT_VERBS } from "./vehicles.js";
import { invoke } from "./verbs.js";

const NORTH = ["KeyW", "ArrowUp"];
const SOUTH = ["KeyS", "ArrowDown"];
const WEST = ["KeyA", "ArrowLeft"];
const EAST = ["KeyD", "ArrowRight"];
const ATTACK = "Mouse0";
const AIM = "Mouse2";
/** How long the verbs may trail a change that the player did not make, such as being given an item. */
const VERB_WAIT_MS = 600;

/** What is held, and since when. @type {Map<string, number>} */
const down = new Map();
/** What was pressed since the last poll, so that a short tap is not missed. @type {Set<string>} */
const tapped = new Set();
let isWalking = false;
let isHigh = false;
let mustRelease = false;

/** @type {(strike: string, hand?: string) => void} */
const attack = (strike, hand = mainHand()) => act({ do: "attack", hand, strike });

/** @param {string} stance */
const toggleStance = (stance) =>
  act({ do: "stance", stance: game.me?.stance === stance ? "standing" : stance });

/**
 * Does a verb to a held item that has it: the right one, or with Shift the left. One that would not work is sent
 * all the same, so that the server says why.
 * @type {(id: string) => () => Promise<void>}
 */
const onHeld = (id) => async () => {
  const side = isDown("ShiftLeft", "ShiftRight") ? 0 : -1;
  const deadline = performance.now() + VERB_WAIT_MS;
  for (;;) {
    const offers = HANDS.flatMap((slot) => inSlot(slot) ?? []).flatMap((item) =>
      item.verbs.filter((verb) => verb.id === id).map((verb) => invoke({ item: item.id }, verb)),
    );
    const offer = offers.at(side);
    if (offer) return act(offer);
    // The verbs of a weapon that was just drawn may still be on their way, for as long as the link is slow.
    if (performance.now() > deadline && !areVerbsDue()) break;
    await nextPoll();
  }
  const held = inSlot(`${mainHand()}_hand`);
  toast(held ? `That key does nothing with this ${held.label}.` : "Your hands are empty.", "bad");
};

function toggleHighAim() {
  isHigh = !isHigh;
  byId("high-aim").hidden = !isHigh;
}

function use() {
  const { subject, verb } = usable() ?? {};
  if (!subject || !verb) return;
  // Closing the panel leaves a container open, so the server would have no news to open the panel with.
  const isOpen = "thing" in subject.target && subject.target.thing === game.inventory.looting;
  if (isOpen && !SEAT_VERBS.includes(verb.id)) openLoot();
  act(invoke(subject.target, verb));
}

/** Opens the keypad for the thing that is prompted for: to enter its code, or else to fit a lock or change the code. */
function workLock() {
  const { subject } = usable() ?? {};
  const verb = subject?.verbs.find(({ id }) => id === "enter_code" || id === "set_code");
  if (!subject || !verb) toast("Stand by a door, a box, a claim post or a vehicle.", "bad");
  else if (verb.refusal) toast(verb.refusal, "bad");
  else {
    letGo();
    act(invoke(subject.target, verb));
  }
}

/** @type {Record<string, () => void>} */
const PRESSES = {
  [ATTACK]: () => attack("primary"),
  [AIM]: () => act({ do: "aim_down" }),
  KeyQ: () => attack("primary", "left"),
  KeyF: () => attack("heavy"),
  KeyG: () => attack("throw"),
  KeyV: () => attack("shove"),
  KeyB: () => attack("kick"),
  KeyR: onHeld("reload"),
  KeyH: onHeld("check"),
  KeyN: onHeld("mode"),
  Space: () => act({ do: "jump" }),
  KeyC: () => toggleStance("crouched"),
  KeyZ: () => toggleStance("prone"),
  KeyX: () => {
    isWalking = !isWalking;
    toast(isWalking ? "Walking" : "Jogging");
  },
  KeyU: toggleHighAim,
  Mouse1: toggleHighAim,
  KeyE: use,
  KeyL: workLock,
  KeyP: toggleBuilding,
  Digit0: onHeld("stow"),
  ...Object.fromEntries(NUMBERED.map((slot, at) => [`Digit${at + 1}`, () => useSlot(slot)])),
  KeyT: () => {
    const place = cursor();
    if (place) planTrip(place);
  },
  KeyY: setOff,
  Tab: () => togglePanel("inventory"),
  KeyI: () => togglePanel("inventory"),
  KeyK: () => togglePanel("crafting"),
  KeyJ: () => togglePanel("activities"),
  KeyO: () => togglePanel("team"),
  KeyM: () => togglePanel("map"),
  Slash: () => togglePanel("guide"),
  Enter: () => {
    letGo();
    openChat();
  },
  Escape: () => {
    closeNotice();
    closeBarber();
    dropPlan();
    if (game.building.is_on) toggleBuilding();
    openPanel("");
  },
};

/** @param {string[]} codes */
const isDown = (...codes) => codes.some((code) => down.has(code) || tapped.has(code));

/** @type {(code: string, event: Event) => void} */
function press(code, { timeStamp }) {
  down.set(code, timeStamp);
  tapped.add(code);
  if (!pressWhileBuilding(code, isDown("ShiftLeft", "ShiftRight"))) PRESSES[code]?.();
}

/** @type {(code: string, event: Event) => void} */
function release(code, { timeStamp }) {
  const heldMs = Math.max(0, Math.round(timeStamp - (down.get(code) ?? timeStamp)));
  if (down.delete(code) && code === AIM) act({ do: "aim_up", held_ms: heldMs });
}

function letGo() {
  down.clear();
  tapped.clear();
  mustRelease = true;
}

/** What to post in this poll: `Held` in controls.rs, or nothing to let go of everything. */
export function held() {
  if (mustRelease || document.hidden) {
    mustRelease = false;
    return null;
  }
  /** @type {(less: string[], more: string[]) => number} */
  const axis = (less, more) => Number(isDown(...more)) - Number(isDown(...less));
  const triggered = down.has(ATTACK) ? mainHand() : "";
  const controls = {
    toward: [axis(WEST, EAST), axis(NORTH, SOUTH)],
    gait: isDown("ShiftLeft", "ShiftRight") ? "sprint" : isWalking ? "walk" : "jog",
    triggers: [triggered === "left" || down.has("KeyQ"), triggered === "right"],
    cursor: cursor(),
    target: underCursor(game.bodies.filter((body) => body.is_alive))?.id,
    is_high: isHigh,
    tools: tools(isDown("ShiftLeft", "ShiftRight")),
  };
  tapped.clear();
  return controls;
}

addEventListener("keydown", (event) => {
  // Some systems report no release of a key while one of these is down.
  if (event.ctrlKey || event.metaKey || event.altKey) return letGo();
  if (!byId("curtain").hidden || isForPanel(event)) return;
  if (event.code in PRESSES || event.code.startsWith("Arrow")) event.preventDefault();
  if (!event.repeat) press(event.code, event);
});
addEventListener("keyup", (event) => release(event.code, event));
addEventListener("mousemove", (event) => (camera.pointer = [event.clientX, event.clientY]));
addEventListener("mouseup", (event) => release(`Mouse${event.button}`, event));
addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("blur", letGo);
document.addEventListener("visibilitychange", letGo);
byId("scene").addEventListener("mousedown", (event) => press(`Mouse${event.button}`, event));
byId("scene").addEventListener("wheel", (event) => zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15), {
  passive: true,
});
