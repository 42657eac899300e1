// Shows the live picture, and sends key presses back. A frame is asked for only once the last one
// is drawn, so none can queue up on the way.

const RETRY_MS = 250;
const GIVE_UP_MS = 4000;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * Draws the next frame, if one comes. It is the part of the picture that is not clear, as RGBA
 * with straight alpha, which is what ImageData holds.
 * @param {string} viewer
 */
async function drawNext(viewer) {
  // A timer that is cleared, unlike AbortSignal.timeout, does not keep seconds of frames alive.
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), GIVE_UP_MS);
  try {
    const response = await fetch(`frame?viewer=${viewer}`, { signal: request.signal });
    const pixels = new Uint8ClampedArray(await response.arrayBuffer());
    if (!response.ok) throw new Error(response.statusText);
    const box = response.headers.get("Picture-Box");
    if (!box) return;
    const [fullWidth, fullHeight, left, top, width, height] = box.split(" ").map(Number);
    if (canvas.width !== fullWidth) canvas.width = fullWidth;
    if (canvas.height !== fullHeight) canvas.height = fullHeight;
    context.clearRect(0, 0, fullWidth, fullHeight);
    if (width > 0) context.putImageData(new ImageData(pixels, width, height), left, top);
  } finally {
    clearTimeout(timer);
  }
}

async function watch() {
  const viewer = Math.random().toString(36).slice(2);
  let heard = performance.now();
  for (;;) {
    try {
      await drawNext(viewer);
      heard = performance.now();
    } catch {
      // The last frame bridges a restart, but does not stay frozen on the stream.
      if (performance.now() - heard > GIVE_UP_MS) {
        context.clearRect(0, 0, canvas.width, canvas.height);
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/**
 * The name that the window gives the same key.
 * @param {KeyboardEvent} event
 */
function keyName({ code, key }) {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  if (digit) return digit[1];
  if (key === " ") return "space";
  if (key === "Enter") return "return";
  return key.replace(/^Arrow/, "").toLowerCase();
}

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key === "Shift") return;
  // F1, F3 and others would open the browser's own panels. It keeps reload, full screen and tools.
  if (!["F5", "F11", "F12"].includes(event.key)) event.preventDefault();
  fetch("key", { method: "POST", body: keyName(event) }).catch(() => {});
});

// obs.html waits for this before it shows the page.
parent.postMessage("baolero live", "*");
watch();
