// Chat, and short notices to the player. Nothing here tells of a hit or a kill.

import { byId, find, make } from "./dom.js";
import { act, message } from "./link.js";
import { on } from "./state.js";

const MAX_LINES = 8;
const MAX_TOASTS = 3;
const TOAST_MS = 4000;
/** Clicking faster than a weapon works, and a readout asked for just as inspecting ended, are not worth a notice. */
const UNREMARKABLE = [
  "combat.attack/1 too_fast",
  "activity.inspect/1 not_inspecting",
  "activity.grid/1 not_inspecting",
];

const say = find("say", HTMLInputElement);

/** @type {(list: HTMLElement, line: HTMLElement, most: number) => void} */
function push(list, line, most) {
  list.append(line);
  if (list.childElementCount > most) list.firstElementChild?.remove();
}

/** @type {(text: string, tone?: string) => void} */
export function toast(text, tone = "") {
  const toasts = byId("toasts");
  const line = make("p", tone, text);
  [...toasts.children].find((old) => old.textContent === text)?.remove();
  push(toasts, line, MAX_TOASTS);
  setTimeout(() => line.remove(), TOAST_MS);
}

export function openChat() {
  say.hidden = false;
  say.focus();
}

say.addEventListener("blur", () => (say.hidden = true));
say.addEventListener("keydown", (event) => {
  event.stopPropagation();
  if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
  if (event.key === "Enter" && say.value.trim()) act(message("chat.say/1", { text: say.value }));
  say.value = "";
  say.blur();
});

on("chat", ({ from, text }) => {
  // No player's name can begin with this sign.
  const line = from
    ? make("p", from.startsWith("@") ? "to-team" : "", make("bdi", "", from), make("span", "", text))
    : make("p", "server", text);
  push(byId("lines"), line, MAX_LINES);
});
on("notice", ({ text }) => toast(text));
on("failed", ({ text }) => toast(text, "bad"));
on("refused", ({ reason, text, action }) => {
  if (!UNREMARKABLE.includes(`${action} ${reason}`)) toast(text, "bad");
});
