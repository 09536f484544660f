// The map panel. The ground has a canvas of its own, so that moving players do not redraw it.

import { Creatures } from "./creatures.js";
import { byId, find, freshPen, setText } from "./dom.js";
import { describeEvent, drawEvents, eventAt, originOf } from "./events.js";
import { Markers, drawAbsent } from "./markers.js";
import { poll } from "./poll.js";
import { Structures } from "./structures.js";
import { drawLand, drawSolids, loadTerrain } from "./terrain.js";
import { Things } from "./things.js";
import { Vehicles } from "./vehicles.js";
import { Viewport } from "./viewport.js";
import { Zones } from "./zones.js";

const FOLLOWING_PX_PER_M = 3;
const SPOTLIGHT_PX_PER_M = 8;
const THINGS_EVERY_MS = 2000;
const MOVERS_EVERY_MS = 1000;
const STRUCTURES_EVERY_MS = 5000;
const ZONES_EVERY_MS = 10_000;
const MAX_SCALE_BAR_PX = 110;

/**
 * @param {import("./world.js").World} world
 * @returns {(overlay: HTMLCanvasElement | undefined) => void} Lays a picture over the whole map, or none.
 */
export function startMap(world) {
  const ground = find("map-ground", HTMLCanvasElement);
  const front = find("map-markers", HTMLCanvasElement);
  const follow = byId("follow");
  const markers = new Markers();
  const things = new Things();
  const creatures = new Creatures();
  const vehicles = new Vehicles();
  const structures = new Structures();
  const zones = new Zones();
  const view = new Viewport(front, (left, top) => {
    const player = markers.pick(view, left, top);
    const entry = player === undefined ? eventAt(view, world.entries, left, top) : undefined;
    if (entry) world.spotlight(entry);
    else world.select(player);
  });
  /** @type {import("./terrain.js").Terrain | undefined} */
  let terrain;
  /** @type {HTMLCanvasElement | undefined} */
  let overlay;
  let isGroundStale = true;
  let isDue = false;
  let isFollowing = false;

  function draw() {
    const followed = isFollowing && markers.now().find(({ id }) => id === world.selected);
    if (followed && (followed.x !== view.x || followed.z !== view.z)) view.centre(followed.x, followed.z);
    if (isGroundStale && terrain) drawGround(ground, view, terrain, overlay);
    const { pen } = freshPen(front);
    zones.draw(pen, view);
    structures.draw(pen, view);
    things.draw(pen, view);
    vehicles.draw(pen, view);
    creatures.draw(pen, view);
    drawEvents(pen, view, world.entries, world.spotlit);
    if (!world.chosen && world.subject.position) drawAbsent(pen, view, world.subject);
    markers.draw(pen, view, world.selected);
    isGroundStale = isDue = false;
    if (markers.isGliding) redraw();
  }
  function redraw() {
    if (!isDue) requestAnimationFrame(draw);
    isDue = true;
  }
  function redrawAll() {
    isGroundStale = true;
    redraw();
  }
  /** @param {boolean} wanted */
  function setFollowing(wanted) {
    isFollowing = wanted;
    follow.ariaPressed = String(wanted);
    if (wanted) view.zoom(Math.max(1, FOLLOWING_PX_PER_M / view.scale));
  }

  /** Shows the entry that was picked, from close enough to see both ends of an attack. */
  function showSpotlit() {
    const entry = world.spotlit;
    if (!entry?.position) return;
    const [x = 0, , z = 0] = entry.position;
    const [fromX = x, , fromZ = z] = originOf(entry) ?? [];
    const roomPx = Math.min(front.clientWidth, front.clientHeight) * 0.7;
    setFollowing(false);
    view.zoom(Math.min(SPOTLIGHT_PX_PER_M, roomPx / Math.hypot(x - fromX, z - fromZ)) / view.scale);
    view.centre((x + fromX) / 2, (z + fromZ) / 2);
  }

  const reachPx = () => Math.hypot(front.clientWidth, front.clientHeight) / 2;
  view.addEventListener("change", () => {
    world.viewed = [view.x, view.z, reachPx() / view.scale].map(Math.round).join(" ");
    redrawAll();
  });
  world.on(["entries", "subject"], redraw);
  world.on(["spotlight"], showSpotlit);
  view.addEventListener("pan", () => setFollowing(false));
  world.addEventListener("players", () => {
    markers.report(world.players.values());
    redraw();
  });
  world.addEventListener("select", () => {
    follow.hidden = !world.chosen;
    if (!world.chosen) setFollowing(false);
    else if (!view.shows(...view.toScreen(world.chosen.x, world.chosen.z), 0))
      view.centre(world.chosen.x, world.chosen.z);
    redraw();
  });
  follow.addEventListener("click", () => setFollowing(!isFollowing));
  byId("zoom-in").addEventListener("click", () => view.zoom(2));
  byId("zoom-out").addEventListener("click", () => view.zoom(0.5));
  byId("zoom-fit").addEventListener("click", () => {
    setFollowing(false);
    view.fit();
  });
  front.addEventListener("pointermove", (event) => {
    const [x, z] = view.toWorld(event.offsetX, event.offsetY);
    const place = `x ${Math.round(x)}, z ${Math.round(z)}`;
    const entry = describeEvent(eventAt(view, world.entries, event.offsetX, event.offsetY));
    const thing =
      creatures.describeAt(view, event.offsetX, event.offsetY) ??
      vehicles.describeAt(view, event.offsetX, event.offsetY) ??
      things.describeAt(view, event.offsetX, event.offsetY) ??
      structures.describeAt(view, event.offsetX, event.offsetY);
    setText(byId("pointer"), [thing, entry].filter(Boolean).join(" · ") || place);
  });
  front.addEventListener("pointerleave", () => setText(byId("pointer"), ""));

  poll(1000, async () => {
    if (terrain) return;
    terrain = await loadTerrain();
    view.fit(terrain.sizeM);
  });
  poll(THINGS_EVERY_MS, async () => {
    await things.refresh(view, reachPx());
    redraw();
  });
  poll(MOVERS_EVERY_MS, async () => {
    await Promise.all([creatures.refresh(), vehicles.refresh()]);
    redraw();
  });
  const refreshZones = poll(ZONES_EVERY_MS, async () => {
    await zones.refresh();
    redraw();
  });
  const refreshStructures = poll(STRUCTURES_EVERY_MS, async () => {
    await structures.refresh();
    redraw();
  });
  world.on(["command", "rights"], refreshStructures);
  world.addEventListener("command", refreshZones);
  return (picture) => {
    overlay = picture;
    redrawAll();
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Viewport} view
 * @param {import("./terrain.js").Terrain} terrain
 * @param {HTMLCanvasElement | undefined} overlay
 */
function drawGround(canvas, view, terrain, overlay) {
  const { pen } = freshPen(canvas);
  drawLand(pen, view, terrain);
  if (overlay) {
    const side = terrain.sizeM * view.scale;
    pen.imageSmoothingEnabled = false;
    pen.drawImage(overlay, ...view.toScreen(-terrain.sizeM / 2, -terrain.sizeM / 2), side, side);
  }
  drawSolids(pen, view, terrain);

  const mostM = MAX_SCALE_BAR_PX / view.scale;
  const decade = 10 ** Math.floor(Math.log10(mostM));
  const barM = decade * ([5, 2].find((step) => step * decade <= mostM) ?? 1);
  setText(byId("scale"), `${barM} m`);
  byId("scale").style.width = `${barM * view.scale}px`;
}
