// Chat, and short notices to the player. Nothing here tells of a hit or a kill.

import { byId, find, make } from "./dom.js";
import { kindOf } from "./items.js";
import { act } from "./link.js";
import { on } from "./state.js";
import { explained } from "./words.js";

const MAX_LINES = 8;
const MAX_TOASTS = 3;
const TOAST_MS = 4000;
/** Clicking faster than a weapon works, and a readout asked for just as inspecting ended. */
const UNREMARKABLE = ["too_fast", "not_inspecting"];

const say = find("say", HTMLInputElement);

/** @type {(list: HTMLElement, line: HTMLElement, most: number) => void} */
function push(list, line, most) {
  list.append(line);
  if (list.childElementCount > most) list.firstElementChild?.remove();
}

/** @type {(text: string, tone?: string) => void} */
export function toast(text, tone = "") {
  const [toasts, line] = [byId("toasts"), make("p", tone, text)];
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
  if (event.key === "Enter" && say.value.trim()) act({ do: "say", text: say.value });
  say.value = "";
  say.blur();
});

on("chat", ({ from, text }) => {
  const line = from
    ? make("p", "", make("bdi", "", from), make("span", "", text))
    : make("p", "server", text);
  push(byId("lines"), line, MAX_LINES);
});
on("notice", ({ text }) => toast(text, "bad"));
on("refused", ({ reason }) => {
  if (!UNREMARKABLE.includes(reason)) toast(explained(reason), "bad");
});
on("checked", ({ rounds, chambered }) =>
  toast(`${rounds} loaded${chambered ? ", and one in the chamber" : ""}`),
);
on("searched", (find) => toast(find.count ? `Found ${kindOf(find).label} ×${find.count}` : "Found nothing"));
on("activity", ({ turn, label, reason }) => {
  if (reason === "unreachable") toast(explained(reason), "bad");
  else if (turn === "completed" || turn === "cancelled") toast(label);
});
