/** What is to be performed: a file that is dropped or chosen, or a message. */
import { get } from "./api.js";
import { takeAvatar } from "./cast.js";
import { askForFile, byId, chip, fill } from "./dom.js";
import { say } from "./language.js";
import { takeBackground } from "./look.js";
import { attempt } from "./problems.js";
import { catalogue, change, fileName, noOrbit, state, upload, watch } from "./state.js";

const afresh = { start: 0, end: null, follow: [], dancer: 0, everyone: false, orbit: noOrbit, audio: "" };
const commands = { video: "capture", song: "dance", motion: "play", script: "run" };

/** @param {import("./state.js").Source} source */
function choose(source) {
  const shape = source.aspect ? { shape: source.aspect < 1 ? "tall" : "wide" } : {};
  change({ ...afresh, ...shape, source, command: commands[source.kind] });
}

/** @param {File} file */
async function takeSource(file) {
  const bar = byId("upload", "progress");
  Object.assign(bar, { hidden: false, value: 0 });
  try {
    choose(await upload("sources", file, (share) => (bar.value = share)));
  } finally {
    bar.hidden = true;
  }
}

/** A plan may be UTF-16, as Windows saves it. @param {File} file */
async function takePlan(file) {
  const bytes = new Uint8Array(await file.slice(0, 2 ** 20).arrayBuffer());
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  change({ ...afresh, command: "story", message: "", plan: new TextDecoder(encoding).decode(bytes) });
}

/** A file goes where its type belongs, wherever it is dropped. @param {File} file */
async function takeAny(file) {
  const is = (/** @type {RegExp} */ types) => types.test(file.name.toLowerCase());
  if (is(/\.(vrm|psd|psb|ora|zip)$/)) await takeAvatar(file);
  else if (is(/\.(png|jpe?g|webp|bmp)$/)) await takeBackground(file);
  else if (is(/\.xml$/)) await takePlan(file);
  // A model with no motion in it is an avatar.
  else if (is(/\.(glb|gltf|fbx)$/)) await takeSource(file).catch(() => takeAvatar(file));
  else await takeSource(file);
}

function render() {
  const source = state.command === "story" && state.view === "film" ? null : state.source;
  byId("drop-title").textContent = source ? fileName(source.file) : say("drop");
  byId("drop-note").textContent = source ? say("dropAnother") : say("dropNote");
  const recent = byId("recent", "select");
  recent.hidden = !catalogue.sources.some((file) => file !== source?.file);
  fill(recent, [new Option(say("recent"), ""), ...catalogue.sources.map((file) => new Option(fileName(file), file))]);
  const uses = state.view === "film" && source?.kind === "video" && source.sound ? /** @type {const} */ (["capture", "dance"]) : [];
  fill(byId("modes"), uses.map((command) => chip(command, say(command), () => change({ command }), state.command === command)));
}

export function mountSource() {
  const box = byId("source-problem");
  watch(["language", "view", "source", "command", "catalogue"], render);
  byId("drop").onclick = () => askForFile((file) => attempt(box, () => takeAny(file)));

  const recent = byId("recent", "select");
  recent.onchange = () => recent.value && attempt(box, async () => choose(await get("source", { file: recent.value })));

  const message = byId("message", "input");
  message.value = state.message;
  byId("tell").onsubmit = (event) => {
    event.preventDefault();
    attempt(box, async () => change({ ...afresh, command: "story", message: message.value, plan: "" }));
  };

  document.ondragover = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  };
  document.ondragleave = () => document.body.classList.remove("dragging");
  document.ondrop = (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    document.body.classList.remove("dragging");
    const near = (/** @type {string} */ id) => byId(id).contains(/** @type {Node} */ (event.target));
    const take = near("avatars") ? takeAvatar : near("backgrounds") ? takeBackground : takeAny;
    attempt(box, async () => {
      for (const file of files) await take(file);
    });
  };
}
