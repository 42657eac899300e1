/** The source of a capture, beside the preview. A click on it adds a dancer to follow, or removes one. */
import { getPicture } from "./api.js";
import { addDancer, removeDancer } from "./cast.js";
import { byId, clamp, fill, latestOnly, make, paint } from "./dom.js";
import { player, sourceTime } from "./player.js";
import { change, state, watch } from "./state.js";

const canvas = byId("original", "canvas");
const ring = byId("aim");
/** Where the keys have moved the ring. @type {number[] | null} */
let cursor = null;
let shownTime = 0;
/** A click this near a marker removes it. */
const markerReachPx = 16;

/** @param {number[]} at */
const positionOf = (at) => ({ left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });

/** A marker is faint at other moments than its own, when its dancer may be somewhere else. */
function placeMarkers() {
  ring.hidden = !cursor;
  if (cursor) Object.assign(ring.style, positionOf(cursor));
  fill(byId("markers"), state.follow.map((place, i) => {
    const marker = make("b", { className: Math.abs(place[2] - shownTime) < 0.5 ? "" : "elsewhen" }, String(i + 1));
    Object.assign(marker.style, positionOf(place));
    return marker;
  }));
  byId("unfollow").hidden = state.follow.length === 0 || state.command !== "capture";
}

const draw = latestOnly(async () => {
  const time = sourceTime();
  const query = { file: state.source?.file ?? "", time, id: player.film?.id ?? 0 };
  // The preview reports whatever is wrong with the video.
  const picture = state.command === "capture" && (await getPicture("source/frame", query).catch(() => false));
  byId("follow").hidden = !picture;
  if (picture instanceof ImageData) paint(canvas, picture);
  shownTime = time;
  placeMarkers();
});

/** @param {number[]} at */
function follow(at) {
  cursor = null;
  const marked = state.follow.findIndex(([x, y]) => Math.hypot((x - at[0]) * canvas.clientWidth, (y - at[1]) * canvas.clientHeight) < markerReachPx);
  if (marked >= 0) removeDancer(marked);
  else addDancer([...at, shownTime].map((value) => Math.round(value * 1000) / 1000));
}

/** @param {KeyboardEvent} event */
function steer(event) {
  const [x, y] = cursor ?? state.follow.at(-1) ?? [0.5, 0.5];
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (step) cursor = [clamp(x + step[0] / 20, 0, 1), clamp(y + step[1] / 20, 0, 1)];
  else if (event.key === "Enter" || event.key === " ") follow([x, y]);
  else return;
  event.preventDefault();
  placeMarkers();
}

export function mountFollow() {
  canvas.onclick = (event) => follow([clamp(event.offsetX / canvas.clientWidth, 0, 1), clamp(event.offsetY / canvas.clientHeight, 0, 1)]);
  canvas.onkeydown = steer;
  canvas.onblur = () => {
    cursor = null;
    placeMarkers();
  };
  byId("unfollow").onclick = () => {
    change({ follow: [], dancer: 0 });
    canvas.focus();
  };
  player.addEventListener("time", draw);
  watch(["command", "source", "start"], draw);
  watch(["follow"], placeMarkers);
}
