/** Talks to the studio. Addresses are relative, and so carry the token that the page's own has. */

/** @typedef {Record<string, string | number>} Query */

export class Problem extends Error {
  /** @param {{error: string, hint?: string}} told */
  constructor({ error, hint = "" }) {
    super(error);
    this.hint = hint;
  }
}

export const unreachable = () => new Problem({ error: "the studio does not answer." });

/** @type {(route: string, query?: Query) => string} */
export const address = (route, query = {}) =>
  `api/${route}?${Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")}`;

/** @type {(url: string, init?: RequestInit) => Promise<Response>} */
async function send(url, init) {
  const response = await fetch(url, init).catch(() => Promise.reject(unreachable()));
  if (!response.ok) throw new Problem(await response.json());
  return response;
}

/** @type {(route: string, query?: Query) => Promise<any>} */
export const get = async (route, query) => (await send(address(route, query))).json();

/** @type {(route: string, body: object, query?: Query) => Promise<any>} */
export async function post(route, body, query) {
  const init = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await send(address(route, query), init)).json();
}

/** @type {(route: string, query: Query) => Promise<ImageData>} */
export async function getPicture(route, query) {
  const response = await send(address(route, query));
  const [width, height] = (response.headers.get("Picture-Size") ?? "").split(" ").map(Number);
  return new ImageData(new Uint8ClampedArray(await response.arrayBuffer()), width, height);
}

/** @type {(shelf: string, file: File, progress: (share: number) => void) => Promise<any>} */
export const put = (shelf, file, progress) =>
  new Promise((resolve, reject) => {
    // Unlike fetch, this reports an upload's progress.
    const request = new XMLHttpRequest();
    request.open("PUT", address("file", { shelf, name: file.name }));
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = (event) => progress(event.loaded / event.total);
    request.onerror = () => reject(new Problem({ error: `${file.name} could not be sent.` }));
    request.onload = () => (request.status === 200 ? resolve(request.response) : reject(new Problem(request.response)));
    request.send(file);
  });
