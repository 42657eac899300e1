/** Who performs, in what, and with what face. */
import { address, get } from "./api.js";
import { askForFile, byId, checkbox, chip, fill, labelled, make, menu, toggled } from "./dom.js";
import { named, say } from "./language.js";
import { attempt } from "./problems.js";
import { capturing, castSize, catalogue, change, fileName, mostDancers, state, upload, watch } from "./state.js";

/** @typedef {{credit: string, flat: boolean, expressions: string[], items: string[]}} Facts */

/** @type {[string, string][]} */
const crowdSizes = ["12", "50", "200", "1000"].map((size) => [size, size]);

/** @type {Map<string, Facts>} */
const known = new Map();
/** Kept, so that a picture is fetched once. @type {Map<string, HTMLImageElement>} */
const pictures = new Map();

/** A story and a crowd cast themselves until the user picks. */
const castsItself = () => state.view === "film" && (state.command === "story" || (state.command === "dance" && state.crowd > 0));

/** All else starts with the bun. */
function chosen() {
  const picked = state.avatars.slice(0, castSize());
  return picked.length > 0 || castsItself() ? picked : ["bun"];
}

/** Whether several dancers were clicked, who each have an avatar. */
const castsByDancer = () => capturing() && !state.everyone && state.follow.length > 1;

/** The avatar of each dancer who was clicked. Too few are dealt round again, as the engine does. */
const dancersAvatars = () => state.follow.map((_, i) => chosen()[i % chosen().length]);

/** A further dancer gets an avatar that nobody has yet, while there is one. @param {number[]} place */
export function addDancer(place) {
  if (state.follow.length >= mostDancers) return;
  const taken = dancersAvatars();
  const next = [...state.avatars, ...catalogue.cast].find((name) => !taken.includes(name)) ?? catalogue.cast[0];
  change({ follow: [...state.follow, place], dancer: taken.length, everyone: false, avatars: taken.length > 0 ? [...taken, next] : state.avatars });
}

/** @param {number} index */
export function removeDancer(index) {
  const others = (/** @type {unknown} */ _, /** @type {number} */ i) => i !== index;
  const avatars = castsByDancer() ? dancersAvatars().filter(others) : state.avatars;
  change({ follow: state.follow.filter(others), dancer: 0, avatars });
  attempt(byId("cast-problem"), () => recast(avatars));
}

/** @type {(names: string[]) => Promise<Facts[]>} */
const factsOf = (names) =>
  Promise.all(
    (names.length > 0 ? names : ["girl"]).map(async (name) => {
      const facts = known.get(name) ?? (await get("avatar", { name }));
      known.set(name, facts);
      return facts;
    }),
  );

/** What the new cast cannot wear or show is dropped. @param {string[]} avatars */
async function recast(avatars) {
  const facts = await factsOf(avatars);
  change({
    avatars,
    outfits: state.outfits.filter((item) => item.includes("/") || facts.some((one) => one.items.includes(item))),
    expressions: state.expressions.filter((name) => facts.some((one) => one.expressions.includes(name))),
  });
}

/** @param {string} name */
function pick(name) {
  const now = chosen();
  if (castsByDancer()) return recast(dancersAvatars().map((old, i) => (i === state.dancer ? name : old)));
  if (castSize() > 1) return recast(toggled(now, name).slice(-castSize()));
  return recast(now.includes(name) && castsItself() ? [] : [name]);
}

/** @param {File} file */
export async function takeAvatar(file) {
  const facts = await upload("avatars", file);
  known.set(facts.file, facts);
  if (castsByDancer() || !chosen().includes(facts.file)) await pick(facts.file);
}

/** @param {string} name */
const titleOf = (name) => (name.includes("/") ? fileName(name) : named(name));

/** @param {string} name */
function tile(name) {
  const places = (castsByDancer() ? dancersAvatars() : chosen()).flatMap((other, i) => (other === name ? [i + 1] : []));
  const pressed = castsByDancer() ? places.includes(state.dancer + 1) : places.length > 0;
  const picture = pictures.get(name) ?? make("img", { src: address("portrait", { name }), alt: "", draggable: false });
  pictures.set(name, picture);
  const title = titleOf(name);
  const onclick = () => attempt(byId("cast-problem"), () => pick(name));
  return make("button", { name, title, onclick, ariaPressed: String(pressed) }, picture, make("span", {}, title),
    places.length > 0 && castSize() > 1 && make("b", { ariaHidden: "true" }, places.join(" ")));
}

function renderDancers() {
  const entry = (/** @type {string} */ name, /** @type {number} */ dancer) =>
    make("span", { className: "row unbroken" },
      chip(`dancer-${dancer}`, `${dancer + 1} ${titleOf(name)}`, () => change({ dancer }), dancer === state.dancer),
      make("button", { name: `remove-${dancer}`, className: "quiet", ariaLabel: `${say("removeDancer")} ${dancer + 1}`, onclick: () => removeDancer(dancer) }, "×"));
  fill(byId("dancers"), capturing() && state.follow.length > 0 ? dancersAvatars().map(entry) : []);
  const notes = [castsByDancer() && say("dancersNote"), state.follow.length >= mostDancers && say("mostDancers"), state.everyone && say("everyoneNote")];
  byId("dancers-note").textContent = capturing() ? notes.filter(Boolean).join(" ") : "";
}

function renderAvatars() {
  const scripted = state.view === "film" && state.command === "run";
  byId("cast").hidden = scripted;
  byId("script-note").hidden = !scripted;
  const onclick = () => askForFile((file) => attempt(byId("cast-problem"), () => takeAvatar(file)));
  const add = make("button", { name: "add", className: "add", onclick }, say("ownAvatar"));
  fill(byId("avatars"), [...[...catalogue.cast, ...catalogue.avatars].map(tile), add]);
  const groups = state.view === "film" && ["dance", "story"].includes(state.command);
  const crowd = menu("crowd", say("crowd"), [["0", say("off")], ...crowdSizes], String(state.crowd), (size) => change({ crowd: Number(size) }));
  fill(byId("group"), [
    capturing() && checkbox("everyone", say("everyone"), state.everyone, (everyone) => change({ everyone, follow: [], dancer: 0 })),
    groups && checkbox("group", say("several"), state.group, (group) => change({ group })),
    groups && state.command === "dance" && labelled(say("crowd"), crowd),
  ]);
}

/** Visemes, brows and gazes are the performance's own. */
const driven = /^(aa|ih|ou|ee|oh|neutral|(look|brow)(Up|Down|Left|Right))$/;

async function renderDress() {
  const names = chosen();
  const facts = await factsOf(names);
  if (String(names) !== String(chosen())) return;
  const all = (/** @type {"items" | "expressions"} */ key) => [...new Set(facts.flatMap((one) => one[key]))];
  byId("credit").textContent = names.length > 0 ? facts.filter((_, i) => names[i].includes("/")).map((one) => one.credit).join(" ")
    : say(state.command === "story" ? "storyCasts" : "crowdCasts");

  const wear = (/** @type {string} */ item) => change({ outfits: toggled(state.outfits, item) });
  const takeOutfit = (/** @type {File} */ file) =>
    attempt(byId("cast-problem"), async () => {
      const { file: item } = await upload("outfits", file);
      if (!state.outfits.includes(item)) wear(item);
    });
  fill(byId("outfits"), [
    ...[...all("items"), ...catalogue.outfits].map((item) => chip(item, named(fileName(item)), () => wear(item), state.outfits.includes(item))),
    chip("add", say("ownFile"), () => askForFile(takeOutfit)),
  ]);

  const faces = all("expressions").filter((name) => !driven.test(name));
  const hold = (/** @type {string} */ name) => change({ expressions: toggled(state.expressions, name) });
  byId("expression-title").hidden = faces.length === 0;
  fill(byId("expressions"), faces.map((name) => chip(name, named(name), () => hold(name), state.expressions.includes(name))));
}

export function mountCast() {
  const shared = /** @type {const} */ (["language", "view", "command", "avatars", "group", "crowd", "follow", "everyone", "catalogue"]);
  watch([...shared, "dancer"], renderAvatars);
  watch([...shared, "dancer"], renderDancers);
  watch([...shared, "outfits", "expressions"], () => attempt(byId("cast-problem"), renderDress));
}
