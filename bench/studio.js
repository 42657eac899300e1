/** ./run bench studio SONG...: how soon the studio's preview starts, and how fast it plays. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { openChromium, startStudio } from "../tests/studio/studio.js";

/** In the page: seconds from the drop to each milestone, and then the frames drawn in three seconds. */
async function timeDrop() {
  const picture = document.querySelector("#picture");
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(document.querySelector("#chosen").files[0]);
  const began = performance.now();
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const when = async (check) => {
    while (!check()) await pause(5);
    return (performance.now() - began) / 1000;
  };
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  const first = await when(() => picture.dataset.shown);
  const whole = await when(() => Number(document.querySelector("#whole").dataset.levels) > 0);
  let frames = 0;
  new MutationObserver(() => ++frames).observe(picture, { attributeFilter: ["data-shown"] });
  await pause(3000);
  return [first, whole, frames / 3];
}

console.log("\n## The studio\n\n| song | first frame, s | all of it, s | frames a second |\n|---|---|---|---|");
const browser = await openChromium();
for (const song of process.argv.slice(2)) {
  const runs = [];
  // Each run has a new studio and work folder, so nothing of the song is cached.
  for (let run = 0; run < 5; ++run) {
    const studio = await startStudio(mkdtempSync(join(tmpdir(), "baolero-")));
    const page = await browser.newPage();
    await page.goto(studio.url, { waitUntil: "networkidle" });
    await page.evaluate(() => document.body.append(Object.assign(document.createElement("input"), { type: "file", id: "chosen" })));
    await page.setInputFiles("#chosen", song);
    runs.push(await page.evaluate(timeDrop));
    await page.close();
    await studio.stop();
    rmSync(studio.folder, { recursive: true });
  }
  const medians = runs[0].map((_, column) => runs.map((run) => run[column]).sort((a, b) => a - b)[2].toFixed(2));
  console.log(`| ${basename(song)} | ${medians.join(" | ")} |`);
}
await browser.close();
