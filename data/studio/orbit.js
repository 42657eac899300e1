/** Takes the camera round, by dragging or by keys. An export is made from the same place. */
import { byId, clamp } from "./dom.js";
import { say } from "./language.js";
import { change, noOrbit, replacing, state, watch } from "./state.js";

/** @type {Record<string, number[]>} */
const keys = {
  ArrowLeft: [-10, 0, 1],
  ArrowRight: [10, 0, 1],
  ArrowUp: [0, 5, 1],
  ArrowDown: [0, -5, 1],
  "+": [0, 0, 1.1],
  "=": [0, 0, 1.1],
  "-": [0, 0, 1 / 1.1],
};

/** @type {(from: number[], by: number[]) => void} */
function turn([yaw, pitch, zoom], [round, up, closer]) {
  if (replacing()) return;
  const turned = Math.round(yaw + round);
  change({
    orbit: [turned - 360 * Math.round(turned / 360), clamp(Math.round(pitch + up), -60, 60), clamp(Math.round(zoom * closer * 100) / 100, 0.5, 2.5)],
  });
}

export function mountOrbit() {
  const picture = byId("picture", "canvas");
  picture.onpointerdown = (down) => {
    const from = state.orbit;
    picture.setPointerCapture(down.pointerId);
    picture.onpointermove = (move) => turn(from, [(down.clientX - move.clientX) * 0.4, (move.clientY - down.clientY) * 0.25, 1]);
  };
  picture.onlostpointercapture = () => (picture.onpointermove = null);
  // Until the picture is clicked, the wheel scrolls the page.
  picture.onwheel = (event) => {
    if (document.activeElement !== picture) return;
    event.preventDefault();
    turn(state.orbit, [0, 0, event.deltaY < 0 ? 1.05 : 1 / 1.05]);
  };
  picture.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    turn(state.orbit, keys[event.key]);
  };
  byId("recentre").onclick = () => {
    change({ orbit: noOrbit });
    picture.focus();
  };
  watch(["view", "command", "replace"], () => replacing() && change({ orbit: noOrbit }));
  watch(["language", "orbit", "command", "replace"], () => {
    byId("recentre").hidden = String(state.orbit) === String(noOrbit);
    byId("hint").textContent = say(replacing() ? "replaceHint" : state.command === "capture" ? "followHint" : "orbitHint");
  });
}
