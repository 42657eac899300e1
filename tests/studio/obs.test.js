import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { openChromium, sample, scratch, until } from "./studio.js";

/** Returns a function that stops the show. */
function goLive(context, port, background) {
  const flags = ["--from", sample("walk.bvh"), "--loop", "--size", "64x64", "--fps", "5", "--background", background, "--to", `web:${port}`];
  const child = spawn(process.env.BAOLERO, ["live", ...flags], { stdio: "ignore" });
  const exited = once(child, "exit");
  const stop = () => (child.kill("SIGINT"), exited);
  context.after(stop);
  return stop;
}

test("the page for OBS stays clear until a show starts, and lasts through a restart", async (context) => {
  const stranger = createServer((_, response) => response.setHeader("Content-Type", "text/html").end('<body bgcolor="green">'));
  await once(stranger.listen(0, "127.0.0.1"), "listening");
  const { port } = stranger.address();
  await once(stranger.close(), "close");

  const file = join(scratch(context), "obs.html");
  let stop = goLive(context, port, "red");
  writeFileSync(file, await until(() => fetch(`http://127.0.0.1:${port}/obs.html`).then((answer) => answer.text(), () => ""), "the page"));
  await stop();

  const browser = await openChromium();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 64, height: 64 } });
  const corner = async () => {
    const png = await page.screenshot({ omitBackground: true });
    return page.evaluate(async (bytes) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return pen.getImageData(0, 0, 1, 1).data.join();
    }, [...png]);
  };
  await Promise.all([page.waitForEvent("requestfailed"), page.goto(pathToFileURL(file).href)]);
  assert.equal(await corner(), "0,0,0,0");

  // Another program has the port for a while.
  stranger.listen(port, "127.0.0.1");
  await page.waitForEvent("requestfinished");
  await page.waitForEvent("requestfinished");
  assert.equal(await corner(), "0,0,0,0");
  stranger.close().closeAllConnections();

  stop = goLive(context, port, "red");
  await until(async () => (await corner()) === "255,0,0,255", "the first show");
  await stop();
  await until(async () => (await corner()) === "0,0,0,0", "the picture to clear");
  goLive(context, port, "blue");
  await until(async () => (await corner()) === "0,0,255,255", "the second show");
});
