// The timeline: the history's filters, and where an item that is being followed is now.

import { quoted, query, refusal } from "./api.js";
import { byId, find, make, setText } from "./dom.js";
import { listEntries } from "./entries.js";
import { label } from "./format.js";
import { button } from "./table.js";

/** @typedef {{kinds: {kind: string, help: string}[]}} EntryKinds */
/** @typedef {{where: string, holder: {player?: number} | null}} Trace */

/** @param {import("./world.js").World} world */
export function startTimeline(world) {
  const [text, item, until, inView, onlySelected] = /** @type {const} */ ([
    find("filter-text", HTMLInputElement),
    find("filter-item", HTMLInputElement),
    find("filter-until", HTMLInputElement),
    find("filter-view", HTMLInputElement),
    find("filter-player", HTMLInputElement),
  ]);
  const kind = find("filter-kind", HTMLSelectElement);
  const since = find("filter-since", HTMLSelectElement);
  const form = find("filters", HTMLFormElement);
  const list = byId("entries");
  /** @type {import("./entries.js").Entry[]} */
  let shown = [];
  let circle = "";

  const filters = () =>
    [
      text.value.trim() && `text ${quoted(text.value)}`,
      item.value.trim() && `item ${quoted(item.value.replaceAll(" ", ""))}`,
      kind.value && `kind ${kind.value}`,
      since.value && `since ${since.value}`,
      until.value && `until ${new Date(until.value).toISOString()}`,
      inView.checked && `near ${circle}`,
      onlySelected.checked && world.selected !== undefined && `player #${world.selected}`,
    ]
      .filter(Boolean)
      .join(" ");

  function putOnMap() {
    world.entries = byId("timeline").hidden ? [] : shown;
    world.announce("entries");
  }
  const searchAgain = listEntries(world, list, filters, (entries) => {
    shown = entries;
    putOnMap();
  });
  function apply() {
    searchAgain();
    showWhereabouts(world, item).catch(console.warn);
  }

  // The circle is that of the moment when it was ticked, so that looking at an entry does not change the search.
  inView.addEventListener("change", () => (circle = world.viewed));
  form.addEventListener("change", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const box of [text, item]) box.addEventListener("input", () => box.value === "" && apply());
  world.on(["tab"], putOnMap);
  world.on(["command"], () => void showWhereabouts(world, item).catch(console.warn));
  world.on(["select", "subject"], () => {
    byId("filter-player-label").hidden = world.selected === undefined;
    setText(byId("filter-player-name"), `Only ${world.subject.name ?? "the selected player"}`);
  });
  world.on(["select"], () => onlySelected.checked && searchAgain());
  world.on(["trace"], () => {
    form.reset();
    // An item goes from hand to hand, so following it is no search for one player.
    [item.value, onlySelected.checked] = [String(world.traced), false];
    byId("timeline-tab").click();
    byId("desk").scrollIntoView({ block: "nearest" });
    apply();
  });
  world.on(["spotlight"], () => {
    list.querySelector(".picked")?.classList.remove("picked");
    const row = list.querySelector(`[data-entry="${world.spotlit?.id}"]`);
    row?.classList.add("picked");
    if (row instanceof HTMLElement) row.focus();
  });
  listKinds(kind).catch(console.warn);
}

/** @param {HTMLSelectElement} select */
async function listKinds(select) {
  /** @type {EntryKinds} */
  const { kinds } = await query("history kinds", "kinds");
  select.append(
    ...kinds.map(({ kind, help }) => Object.assign(new Option(label(kind), kind), { title: help })),
  );
}

/**
 * @param {import("./world.js").World} world
 * @param {HTMLInputElement} item
 */
async function showWhereabouts(world, item) {
  const id = item.value.trim();
  /** @type {Trace | Error | undefined} */
  const trace = /^\d+$/.test(id) ? await query(`trace ${id}`).catch(refusal) : undefined;
  if (id !== item.value.trim()) return;
  const line = byId("whereabouts");
  if (!trace || trace instanceof Error) return line.replaceChildren();
  const holder = trace.holder?.player;
  line.replaceChildren(make("span", "", `Now: ${trace.where}`));
  if (holder !== undefined) line.append(button("Show the holder", () => world.select(holder), "holder"));
}
