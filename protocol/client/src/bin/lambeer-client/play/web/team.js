// The team panel. Each of its buttons says a `/team` command, as the player could in the chat.

import { byId, find, make, setChildren } from "./dom.js";
import { act, message } from "./link.js";
import { markers } from "./markers.js";
import { apart, game, mine, placeOf, watch } from "./state.js";
import { button } from "./verbs.js";

/** @typedef {import("./state.js").Person} Person */

/** So many of the nearest players are listed to be invited. */
const MAX_NEARBY = 6;

const invited = find("invite-name", HTMLInputElement);

/** @param {string} words */
export const teamCommand = (words) => message("chat.say/1", { text: `/team ${words}` });

/** @param {string} key */
const people = (key) => /** @type {Person[]} */ (mine(key) ?? []);

/** @type {(name: string, note: string, ...buttons: HTMLElement[]) => HTMLElement} */
const row = (name, note, ...buttons) =>
  make(
    "div",
    "item row",
    make("span", "head", make("b", "", make("bdi", "", name)), make("small", "", note)),
    make("div", "choices", ...buttons),
  );

/** @type {(title: string, rows: HTMLElement[]) => HTMLElement[]} */
const section = (title, rows) => (rows.length ? [make("h3", "", title), ...rows] : []);

/** @param {Person} person */
const invitationRow = ({ id, name }) =>
  row(
    name,
    "",
    button("Accept", teamCommand(`accept #${id}`)),
    button("Decline", teamCommand(`decline #${id}`)),
  );

/** @type {(member: Person, place: number, team: Person[]) => HTMLElement} */
function memberRow({ id, name, online }, place, team) {
  const marker = markers().find(({ body }) => body === id);
  const distanceM = marker && game.me && apart(placeOf(marker.position), placeOf(game.me.position));
  const notes = [place === 0 && "leader", !online && "offline", distanceM && `${Math.round(distanceM)} m`];
  const buttons = [];
  if (id === game.me?.id) buttons.push(button("Leave", teamCommand("leave")));
  else if (team[0]?.id === game.me?.id) buttons.push(button("Put out", teamCommand(`kick #${id}`)));
  return row(marker?.label ?? name, notes.filter(Boolean).join(" · "), ...buttons);
}

watch(["me", "bodies"], () => {
  const team = people("team");
  const invitations = people("invitations");
  const strangers = game.bodies.filter((body) => !body.creature && team.every(({ id }) => id !== body.id));
  // The order of their ids holds still while they move.
  const nearby = strangers.slice(0, MAX_NEARBY).toSorted((a, b) => a.id - b.id);
  const marking = make(
    "div",
    "choices",
    button("Mark this place", teamCommand("mark")),
    button("Remove my mark", teamCommand("unmark")),
  );
  byId("team-tab").classList.toggle("calling", invitations.length > 0);
  setChildren(byId("team-lists"), [
    ...section("Invitations", invitations.map(invitationRow)),
    ...section("Your team", team.map(memberRow)),
    ...(team.length ? [marking] : []),
    ...section(
      "Nearby",
      nearby.map(({ id, name }) => row(name, "", button("Invite", teamCommand(`invite #${id}`)))),
    ),
  ]);
});

invited.addEventListener("keydown", (event) => {
  // The letters must not also move the player.
  event.stopPropagation();
  if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
  if (event.key === "Enter" && invited.value.trim()) act(teamCommand(`invite ${invited.value}`));
  invited.value = "";
  invited.blur();
});
