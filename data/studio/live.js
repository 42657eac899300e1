/** A live show: its sources, its picture, calibration, and the address for OBS. */
import { get, post, Problem } from "./api.js";
import { byId, checkbox, chip, fill, labelled, make, menu } from "./dom.js";
import { changeJob, copy, isActive, jobs, refreshJobs } from "./jobs.js";
import { named, say } from "./language.js";
import { attempt, showProblem } from "./problems.js";
import { change, fileName, lookOrder, state, usualVideo, watch } from "./state.js";

/** The keys of data/live.json. */
const reactions = { happy: "1", angry: "2", sad: "3", relaxed: "4", surprised: "5", neutral: "0", wave: "w", clap: "e", cheer: "r", shrug: "s", bow: "b", jump: "j" };

/** @type {{cameras: string[], microphones: string[]} | undefined} */
let devices;
/** The show that this page started, whose failure it reports. */
let started = 0;
let framed = "?";

const show = () => jobs.list.find((job) => job.live && isActive(job));
const box = () => byId("live-problem");

/** @param {string} key */
const press = (key) => attempt(box(), () => post("key", {}, { id: show()?.id ?? 0, key }));

/** @param {Partial<typeof state.live>} patch */
const choose = (patch) => change({ live: { ...state.live, ...patch } });

/** A device that has gone counts as none. @type {(key: "camera" | "microphone") => string} */
const device = (key) => (devices?.[`${key}s`][Number(state.live[key] || NaN)] ? state.live[key] : "");

/** A script cannot drive a show. */
const rehearsal = () => (state.source?.kind === "script" ? undefined : state.source?.file);

async function start() {
  const { dance, record, port } = state.live;
  const rehearse = state.live.rehearse && rehearsal() !== undefined;
  const [camera, microphone] = [device("camera") || null, device("microphone") || null];
  if (!rehearse && !camera && !microphone) throw new Problem({ error: "the show has no source." });
  const formats = record ? [usualVideo()] : [];
  const sources = rehearse ? { rehearse, source: rehearsal() } : { camera, microphone };
  started = (await post("jobs", { ...lookOrder(), ...sources, command: "live", dance, port, formats })).id;
  await refreshJobs();
}

function renderForm() {
  /** @param {"camera" | "microphone"} key */
  const deviceMenu = (key) => {
    const present = (devices?.[`${key}s`] ?? []).map((name, index) => /** @type {[string, string]} */ ([String(index), name]));
    return labelled(say(key), menu(key, say(key), [["", say(present.length > 0 ? "off" : "noneFound")], ...present], device(key), (value) => choose({ [key]: value })));
  };
  const port = make("input", { type: "number", name: "port", min: "1024", max: "65535", value: String(state.live.port) });
  port.onchange = () => choose({ port: port.valueAsNumber || 8080 });
  const file = rehearsal();
  fill(byId("live-form"), [
    make("div", { className: "row" }, deviceMenu("camera"), deviceMenu("microphone"), labelled(say("port"), port)),
    make("div", { className: "row" },
      file !== undefined && checkbox("rehearse", say("rehearse", fileName(file)), state.live.rehearse, (rehearse) => choose({ rehearse })),
      checkbox("dance", say("danceToSound"), state.live.dance, (dance) => choose({ dance })),
      checkbox("record", say("record"), state.live.record, (record) => choose({ record }))),
  ]);
  fill(byId("reactions"), Object.entries(reactions).map(([name, key]) => chip(name, named(name), () => press(key))));
}

function renderShow() {
  const job = show();
  const [, doing = "", url = ""] = /^(.*) at (http:\/\/127\.0\.0\.1:\d+\/)/.exec(job?.status ?? "") ?? [];
  const [, width = 16, height = 9] = /--size (\d+)x(\d+)/.exec(job?.command ?? "") ?? [];
  const doingNow = job ? (doing ? named(doing) : say("preparing")) : "";
  if (byId("live-state").textContent !== doingNow) byId("live-state").textContent = doingNow;
  byId("go-live").textContent = say(job ? "stop" : "goLive");
  byId("live-form").hidden = job !== undefined;
  byId("on-air").hidden = !url;
  byId("obs", "input").value = url;
  byId("obs-page").setAttribute("href", `${url}obs.html`);
  byId("obs-note").textContent = say("obsNote", width, height);

  // The engine draws only while it is watched.
  const wanted = state.view === "live" && url ? url : state.language;
  if (wanted !== framed) {
    framed = wanted;
    const frame = wanted === url && make("iframe", { src: url, title: say("live"), className: "clear", tabIndex: -1 });
    if (frame) frame.style.aspectRatio = `${width} / ${height}`;
    fill(byId("live-screen"), [frame || make("p", { className: "note" }, say("liveNote"))]);
  }
  const failed = jobs.list.find(({ id, state }) => id === started && state === "failed");
  if (failed) [started] = [0, showProblem(box(), new Problem(failed))];
}

export function mountLive() {
  byId("go-live").onclick = () => {
    const job = show();
    attempt(box(), () => (job ? changeJob(job, "cancel") : start()));
  };
  byId("calibrate").onclick = () => press("c");
  byId("copy-obs").onclick = () => copy(byId("copy-obs"), byId("obs", "input").value);
  jobs.addEventListener("change", renderShow);
  watch(["language", "view"], renderShow);
  watch(["language", "source"], renderForm);
  watch(["view"], async () => {
    if (state.view !== "live") return;
    devices = await get("devices").catch(() => undefined);
    renderForm();
  });
}
