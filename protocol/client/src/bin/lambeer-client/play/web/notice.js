// The panel that one of the server's scripts shows. The game goes on behind it.

import { byId, make, setChildren, setText } from "./dom.js";
import { act } from "./link.js";
import { game, watch } from "./state.js";
import { button } from "./verbs.js";

export const closeNotice = () => act({ do: "panel", button: null });

watch(["panel"], () => {
  const { title = "", lines = [], buttons = [] } = game.panel ?? {};
  byId("notice").hidden = !game.panel;
  setText(byId("notice-title"), title);
  setChildren(
    byId("notice-lines"),
    lines.map((line) => make("p", "", line)),
  );
  setChildren(
    byId("notice-buttons"),
    buttons.map(({ label }, index) => button(label, { do: "panel", button: index })),
  );
});

byId("notice-close").addEventListener("click", closeNotice);
