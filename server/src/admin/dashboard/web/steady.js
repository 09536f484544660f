// Lists that hold still while they are read.

import { Refusal, refusal } from "./api.js";
import { byId, make, setChildren } from "./dom.js";
import { poll } from "./poll.js";
import { button, note } from "./table.js";

/**
 * Whether the admin is pointing at a list, has scrolled it, or has picked something in it.
 * @param {HTMLElement} list
 */
export function isBeingRead(list) {
  const selection = getSelection();
  return (
    list.matches(":hover, :focus-within") ||
    list.scrollTop > 0 ||
    (!!selection && !selection.isCollapsed && list.contains(selection.anchorNode))
  );
}

/**
 * Puts a button over a list that offers its newer rows. It takes no room, so that showing it moves nothing.
 * @param {HTMLElement} list
 * @param {() => void} onClick
 */
export function newerButton(list, onClick) {
  const offer = button("Show newer", onClick, "newer");
  const rows = make("div");
  offer.hidden = true;
  list.replaceChildren(make("div", "newer", offer), rows);
  return { offer, rows };
}

/**
 * Keeps a tab filled while it is shown. News waits while it is being read, unless the admin has caused it.
 * @param {import("./world.js").World} world
 * @param {string} id
 * @param {number} everyMs
 * @param {() => Promise<HTMLElement[]>} content
 */
export function keepFilled(world, id, everyMs, content) {
  const list = byId(id);
  let isAsked = true;
  const ask = () => {
    isAsked = true;
    refresh();
  };
  const { offer, rows } = newerButton(list, () => {
    list.scrollTop = 0;
    ask();
  });
  const refresh = poll(everyMs, async () => {
    if (!list.checkVisibility()) return;
    const [wasAsked, selected] = [isAsked, world.selected];
    isAsked = false;
    const fetched = await content().catch(refusal);
    if (selected !== world.selected) return;
    const fresh = fetched instanceof Refusal ? [note(fetched.message)] : fetched;
    const isHeld = !wasAsked && isBeingRead(list);
    if (!isHeld) setChildren(rows, fresh);
    offer.hidden = !isHeld || fresh.every((row, at) => row.isEqualNode(rows.childNodes[at] ?? null));
  });
  world.on(["select"], () => rows.replaceChildren());
  world.on(["select", "command", "tab", "rights"], ask);
}
