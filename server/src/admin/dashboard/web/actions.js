// The buttons that deal with the selected player, and the dialog that asks before any button changes something.

import { quoted, run } from "./api.js";
import { byId, find, setChildren, setText } from "./dom.js";
import { may } from "./rights.js";
import { button } from "./table.js";

/** @typedef {import("./world.js").World} World */

/**
 * The command that the open dialog would run, without its length and its text.
 * @type {{line: string, hasLength?: boolean, field?: string} | undefined}
 */
let pending;

/**
 * Asks whether to run a line.
 * @param {string} title
 * @param {string} line
 * @param {{hasLength?: boolean, field?: string}} [extras] Whether to ask how long for, and the name of a text to ask for.
 */
export function confirmCommand(title, line, extras = {}) {
  pending = { line, ...extras };
  find("action-form", HTMLFormElement).reset();
  setText(byId("action-title"), title);
  setText(byId("action-text-name"), extras.field ?? "");
  setText(byId("action-reply"), "");
  setText(byId("action-close"), "Cancel");
  byId("action-length-label").hidden = !extras.hasLength;
  byId("action-text-label").hidden = !extras.field;
  byId("action-confirm").hidden = false;
  find("action", HTMLDialogElement).showModal();
}

/** @param {World} world */
export function startActions(world) {
  byId("action-close").addEventListener("click", () => find("action", HTMLDialogElement).close());
  byId("action-form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit(world).catch(console.warn);
  });
  world.on(["select", "subject", "players", "rights"], () => setChildren(byId("actions"), buttons(world)));
}

/** @param {World} world */
async function submit(world) {
  const asked = pending;
  if (!asked) return;
  // A second press while the first is on its way must not run it twice.
  pending = undefined;
  const length = asked.hasLength && find("action-length", HTMLSelectElement).value;
  const text = asked.field && find("action-text", HTMLInputElement).value.trim();
  const line = [asked.line, length, text && quoted(text)].filter(Boolean).join(" ");
  const reply = await run(line).catch(() => "error: no answer from the server; the command may have run");
  world.announce("command");
  if (pending) return;
  const hasFailed = reply.startsWith("error:");
  Object.assign(byId("action-reply"), { textContent: reply, className: hasFailed ? "bad" : "good" });
  if (hasFailed) {
    pending = asked;
    return;
  }
  for (const id of ["action-confirm", "action-length-label", "action-text-label"]) byId(id).hidden = true;
  setText(byId("action-close"), "Close");
  byId("action-close").focus();
}

/** @param {World} world */
function buttons(world) {
  const { isMuted, isBanned } = world.subject;
  const isOnline = world.chosen !== undefined;
  const actions = [
    { name: "Tell", applies: isOnline, field: "Message" },
    { name: "Kick", applies: isOnline, field: "Reason" },
    { name: "Mute", applies: !isMuted, hasLength: true },
    { name: "Unmute", applies: isMuted },
    { name: "Ban", applies: !isBanned, hasLength: true, field: "Reason" },
    { name: "Unban", applies: isBanned },
    { name: "Note", applies: true, field: "Note" },
  ];
  return actions
    .filter(({ name, applies }) => applies && may(name.toLowerCase()))
    .map(({ name, ...extras }) => {
      const ask = () =>
        confirmCommand(`${name}: ${world.selectedName}`, `${name.toLowerCase()} #${world.selected}`, extras);
      return button(name, ask, name, "");
    });
}
