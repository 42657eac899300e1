/** Starts the real program and a real Chromium for a file of tests. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { chromium } from "playwright-core";

const { BAOLERO, SAMPLES, CHROMIUM, SCREENSHOTS } = process.env;

export const sample = (name) => join(SAMPLES, name);
export const baolero = (...words) => execFileSync(BAOLERO, words, { encoding: "utf8", stdio: "pipe" });
export const probe = (path) => JSON.parse(execFileSync("ffprobe", ["-v", "error", "-show_streams", "-show_format", "-of", "json", path]));

export async function startStudio(folder, ...flags) {
  const child = spawn(BAOLERO, ["studio", "--no-browser", "--folder", folder, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  return { url, folder, stop: (signal = "SIGINT") => (child.kill(signal), exited) };
}

export const openChromium = () => chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });

export function scratch(context) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "baolero-")));
  context.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 9 }));
  return folder;
}

/** Waits until `check` gives something true, and returns that. */
export async function until(check, what) {
  for (const end = Date.now() + 90_000; Date.now() < end; await new Promise((resolve) => setTimeout(resolve, 50))) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${what ?? check}`);
}

/** What a test does to the page, and sees of it. */
function drive(page) {
  const shown = async () => JSON.parse((await page.locator("#picture").getAttribute("data-shown")) ?? "{}");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const settled = async () => {
    await page.locator('#preview[aria-busy="false"] #picture').waitFor();
    if (await page.locator("#play").evaluate((play) => ["Pause", "暂停"].includes(play.textContent))) await page.locator("#play").click();
  };
  return {
    shown,
    button,
    settled,
    async drop(path, name = basename(path), target = "body") {
      const dataTransfer = await page.evaluateHandle(([bytes, name]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))], name));
        return transfer;
      }, [readFileSync(path).toString("base64"), name]);
      await page.dispatchEvent(target, "drop", { dataTransfer });
    },
    /** Does something, and waits for a frame of the preview that it calls for. */
    async remade(action) {
      const before = (await shown()).id ?? 0;
      await action();
      await until(async () => (await shown()).id > before, "another preview");
      await settled();
    },
    /** Returns that frame's RGBA. */
    async frame(index, id = "picture") {
      await page.locator("#scrub").fill(String(index));
      await until(async () => (await shown()).frame === index, `frame ${index}`);
      const text = await page.locator(`#${id}`).evaluate((canvas) => new Uint8Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).toBase64());
      return Buffer.from(text, "base64");
    },
    /** Presses Export, and returns the job's row once it is in that state. */
    async exported(state = "done") {
      const count = await page.locator(".job").count();
      await page.locator("#export").click();
      await until(async () => (await page.locator(".job").count()) > count, "the job");
      const row = page.locator(".job").first();
      await until(async () => [state, "failed"].includes(await row.getAttribute("data-state")), `a job that is ${state}`);
      assert.equal(await row.getAttribute("data-state"), state, await row.innerText());
      return row;
    },
    async photograph(name) {
      mkdirSync(SCREENSHOTS, { recursive: true });
      await page.waitForFunction(() => [...document.images].every((image) => image.complete));
      await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
    },
  };
}

/** A test of the page. It also fails on any error in a script, and on any request that leaves loopback. */
export function pageTest(name, options, body) {
  test(name, async (context) => {
    const folder = mkdtempSync(join(realpathSync(tmpdir()), "baolero-"));
    const studio = await startStudio(folder);
    const browser = await openChromium();
    context.after(async () => {
      await browser.close();
      await studio.stop();
      rmSync(folder, { recursive: true });
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, locale: "en-GB", ...options });
    page.setDefaultTimeout(90_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("request", (request) => new URL(request.url()).hostname === "127.0.0.1" || faults.push(request.url()));
    await page.goto(studio.url);
    await page.locator("#avatars button").first().waitFor();
    const user = drive(page);
    try {
      await body({ page, user, studio, output: (file) => join(folder, "outputs", file) });
    } catch (error) {
      await user.photograph(`failed ${name}`);
      throw error;
    }
    assert.deepEqual(faults, []);
  });
}
