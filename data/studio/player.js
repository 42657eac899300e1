/** Plays a preview. Its sound keeps the time, and the engine draws whichever frame is due. */
import { address, getPicture } from "./api.js";
import { byId, clamp, latestOnly, paint } from "./dom.js";
import { say } from "./language.js";
import { showProblem } from "./problems.js";
import { state, watch } from "./state.js";

/**
 * `start` is in the source and `soundStart` in the sound's file. `feet` holds each foot's stances.
 * @typedef {{id: number, opening: boolean, start: number, fps: number, frames: number, sound: boolean,
 *   soundStart: number, feet: number[][][], warnings: string[]}} Film
 */

/** It sends "film" for another film, and "time" for another frame of it. */
export const player = Object.assign(new EventTarget(), {
  film: /** @type {Film | null} */ (null),
  /** Seconds into the film. */
  time: 0,
  playing: false,
});

const sound = byId("sound", "audio");
const picture = byId("picture", "canvas");
let lastTick = 0;
let drawn = "";

export const duration = () => (player.film ? player.film.frames / player.film.fps : 0);
export const frame = () => (player.film ? Math.min(Math.floor(player.time * player.film.fps + 1e-3), player.film.frames - 1) : 0);
export const sourceTime = () => (player.film ? player.film.start + frame() / player.film.fps : state.start);

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${(Math.floor((seconds % 60) * 10) / 10).toFixed(1).padStart(4, "0")}`;

const draw = latestOnly(async () => {
  const { film } = player;
  const [yaw, pitch, zoom] = state.orbit;
  const query = { id: film?.id ?? 0, frame: frame(), yaw, pitch, zoom };
  if (!film || JSON.stringify(query) === drawn) return;
  try {
    const image = await getPicture("preview/frame", query);
    if (!player.film) return;
    paint(picture, image);
    picture.hidden = false;
    picture.dataset.shown = drawn = JSON.stringify(query);
  } catch (problem) {
    if (film !== player.film) return;
    setPlaying(false);
    showProblem(byId("preview-problem"), problem);
  }
});

function moved() {
  byId("clock").textContent = `${clock(sourceTime())} / ${clock((player.film?.start ?? 0) + duration())}`;
  player.dispatchEvent(new Event("time"));
  draw();
}

/** @param {number} seconds */
export function seek(seconds) {
  player.time = clamp(seconds, 0, duration());
  if (player.film?.sound) sound.currentTime = player.time;
  moved();
}

/** @param {number} now */
function tick(now) {
  requestAnimationFrame(tick);
  const passed = Math.min(now - lastTick, 250) / 1000;
  lastTick = now;
  if (!player.playing || !player.film) return;
  const before = frame();
  const heard = player.film.sound && !sound.error && (!sound.paused || sound.ended);
  player.time = heard ? sound.currentTime : player.time + passed;
  if (player.time >= duration() - 1e-3) {
    seek(0);
    setPlaying(true);
  } else if (frame() !== before) moved();
}

function renderButtons() {
  byId("play").textContent = say(player.playing ? "pause" : "play");
  Object.assign(byId("mute"), { ariaPressed: String(!sound.muted), hidden: !player.film?.sound });
}

/** @param {boolean} playing */
export function setPlaying(playing) {
  player.playing = playing;
  renderButtons();
  if (!playing || !player.film?.sound) return sound.pause();
  sound.play().catch((/** @type {Error} */ refusal) => {
    // Until the page has been clicked, a browser may play only without sound.
    if (refusal.name !== "NotAllowedError" || sound.muted) return;
    sound.muted = true;
    setPlaying(player.playing);
  });
}

/** A film of the same source goes on from the same moment. @param {Film | null} film */
export function showFilm(film) {
  const first = player.film === null;
  const moment = first || !film ? 0 : (player.film?.start ?? 0) + player.time - film.start;
  player.film = film;
  byId("transport").hidden = !film;
  if (!film) picture.hidden = true;
  if (film?.sound) sound.src = address("preview/sound.wav", { id: film.id });
  else sound.removeAttribute("src");
  player.dispatchEvent(new Event("film"));
  seek(moment < duration() ? moment : 0);
  const wanted = first ? !matchMedia("(prefers-reduced-motion)").matches : player.playing;
  setPlaying(film !== null && state.view === "film" && wanted);
}

export function mountPlayer() {
  byId("play").onclick = () => setPlaying(!player.playing);
  byId("mute").onclick = () => {
    sound.muted = !sound.muted;
    setPlaying(player.playing);
  };
  for (const id of ["picture", "scrub"])
    byId(id).addEventListener("keydown", (event) => {
      if (/** @type {KeyboardEvent} */ (event).key !== " ") return;
      event.preventDefault();
      setPlaying(!player.playing);
    });
  watch(["language"], renderButtons);
  watch(["orbit"], draw);
  watch(["view"], () => setPlaying(false));
  requestAnimationFrame(tick);
}
