/** The source of a capture, beside the preview. A click on it says whom to follow. */
import { getPicture } from "./api.js";
import { byId, clamp, latestOnly, paint } from "./dom.js";
import { player, sourceTime } from "./player.js";
import { change, state, watch } from "./state.js";

const canvas = byId("original", "canvas");
const ring = byId("aim");
/** Where the keys have moved the ring. @type {number[] | null} */
let cursor = null;
let shownTime = 0;

function placeRing() {
  const at = cursor ?? (state.follow && Math.abs(state.follow[2] - shownTime) < 0.5 ? state.follow : null);
  ring.hidden = !at;
  if (at) Object.assign(ring.style, { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });
  byId("unfollow").hidden = !state.follow || state.command !== "capture";
}

const draw = latestOnly(async () => {
  const time = sourceTime();
  const query = { file: state.source?.file ?? "", time, id: player.film?.id ?? 0 };
  // The preview reports whatever is wrong with the video.
  const picture = state.command === "capture" && (await getPicture("source/frame", query).catch(() => false));
  byId("follow").hidden = !picture;
  if (picture instanceof ImageData) paint(canvas, picture);
  shownTime = time;
  placeRing();
});

/** @param {number[]} at */
function follow(at) {
  cursor = null;
  change({ follow: [...at, shownTime].map((value) => Math.round(value * 1000) / 1000) });
}

/** @param {KeyboardEvent} event */
function steer(event) {
  const [x, y] = cursor ?? state.follow ?? [0.5, 0.5];
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (step) cursor = [clamp(x + step[0] / 20, 0, 1), clamp(y + step[1] / 20, 0, 1)];
  else if (event.key === "Enter" || event.key === " ") follow([x, y]);
  else return;
  event.preventDefault();
  placeRing();
}

export function mountFollow() {
  canvas.onclick = (event) => follow([clamp(event.offsetX / canvas.clientWidth, 0, 1), clamp(event.offsetY / canvas.clientHeight, 0, 1)]);
  canvas.onkeydown = steer;
  canvas.onblur = () => {
    cursor = null;
    placeRing();
  };
  byId("unfollow").onclick = () => {
    change({ follow: null });
    canvas.focus();
  };
  player.addEventListener("time", draw);
  watch(["command", "source", "start"], draw);
  watch(["follow"], placeRing);
}
