// Requests to the server. Each carries the token in a header, which no other site or port is ever sent.

import { fromServer, t } from "./language.js";
import { token } from "./token.js";

/** The server is away, or no longer takes our token. The same request may work later. */
export class Unreachable extends Error {}

/** The server said no. `path` names the argument at fault, if one is. */
export class Refused extends Error {
  constructor({ message, code, param }) {
    super(fromServer(message, code));
    this.code = code;
    this.path = param?.match(/^(?:call\.)?arguments\.(.+)/s)?.[1];
  }
}

export function runPath(id, ...rest) {
  return ["runs", encodeURIComponent(id), ...rest].join("/");
}

/** A request that brings its own id can be sent again after a lost reply, and still makes one run. */
export function newRunId() {
  return [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return request(given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

export function post(path, body = {}) {
  return request(path, { method: "POST", body: JSON.stringify(body) });
}

export function remove(path) {
  return request(path, { method: "DELETE" }, () => null);
}

/** `get`, tried until the server is there. */
export async function getPatiently(path) {
  for (;;) {
    try {
      return await get(path);
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
      await pause(1000);
    }
  }
}

/** Saves what is at `path` as a file. A plain link could not carry the token. */
export async function download(path, name) {
  const href = URL.createObjectURL(await request(path, {}, (response) => response.blob()));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Hands on each server-sent event, until the stream ends or `signal` aborts. EventSource cannot send a header. */
export function listen(path, onEvent, signal) {
  return request(path, { signal }, async (response) => {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop();
      for (const line of lines) if (line.startsWith("data: ")) onEvent(JSON.parse(line.slice(6)));
    }
  });
}

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function request(path, options = {}, read = (response) => response.json()) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "application/json" };
  let response, text;
  try {
    response = await fetch(`api/${path}`, { headers, ...options });
    showBanner("");
    dispatchEvent(new Event(response.status === 401 ? "signedout" : "signedin"));
    if (response.ok) return await read(response);
    text = await response.text();
  } catch {
    if (!options.signal?.aborted) showBanner(t("offline"));
    throw new Unreachable(t("noResponse"));
  }
  if (response.status === 401) throw new Unreachable(t("signedOut"));
  throw new Refused(text.startsWith('{"error"') ? JSON.parse(text).error : { message: `HTTP ${response.status}` });
}

function showBanner(text) {
  const banner = document.getElementById("offline");
  if (banner.textContent !== text) banner.textContent = text;
}
