// Requests to the server. The printed link left its token in a cookie, so no script ever holds it.

import { t } from "./language.js";

const LONG_INTEGER = /[:,[]-?\d{16,}[,}\]]/;

/** The server is away, or no longer takes our token. The same request may work later. */
export class Unreachable extends Error {}

export function runPath(id, ...rest) {
  return ["runs", encodeURIComponent(id), ...rest].join("/");
}

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return request(given.length ? `${path}?${new URLSearchParams(given)}` : path);
}

export function post(path, body = {}) {
  return request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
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

export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function request(path, options) {
  let response, text;
  try {
    response = await fetch(`api/${path}`, options);
    text = await response.text();
  } catch {
    showBanner(t("offline"));
    throw new Unreachable(t("noResponse"));
  }
  showBanner(response.status === 401 ? t("signedOut") : "");
  if (response.status === 401) throw new Unreachable(t("signedOut"));
  if (response.ok) return JSON.parse(text, LONG_INTEGER.test(text) ? keepDigits : undefined);
  throw new Error(text.startsWith('{"error"') ? JSON.parse(text).error.message : `HTTP ${response.status}`);
}

/** A double would round a long id, and a person must see the very call that they approve. */
function keepDigits(_, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value;
}

function showBanner(text) {
  const banner = document.getElementById("offline");
  if (banner.textContent !== text) banner.textContent = text;
}
