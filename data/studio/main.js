import { mountCast } from "./cast.js";
import { byId, chip, fill } from "./dom.js";
import { mountExport } from "./export.js";
import { mountFollow } from "./follow.js";
import { mountJobs } from "./jobs.js";
import { say, translatePage } from "./language.js";
import { mountLive } from "./live.js";
import { mountLook } from "./look.js";
import { mountOrbit } from "./orbit.js";
import { mountPlan } from "./plan.js";
import { mountPlayer } from "./player.js";
import { mountPreview } from "./preview.js";
import { attempt } from "./problems.js";
import { mountSource } from "./source.js";
import { change, restore, state, watch } from "./state.js";
import { mountTimeline } from "./timeline.js";

function renderViews() {
  document.body.dataset.view = state.view;
  const views = /** @type {const} */ (["film", "live"]);
  fill(byId("views"), views.map((view) => chip(view, say(view), () => change({ view }), state.view === view)));
}

translatePage();
await attempt(byId("trouble"), async () => {
  await restore();
  watch(["language"], translatePage);
  watch(["language", "view"], renderViews);
  byId("language").onclick = () => change({ language: state.language === "zh" ? "en" : "zh" });
  const parts = [mountSource, mountCast, mountLook, mountPlayer, mountTimeline, mountOrbit, mountFollow];
  for (const mount of [...parts, mountPreview, mountPlan, mountExport, mountJobs, mountLive]) mount();
});
