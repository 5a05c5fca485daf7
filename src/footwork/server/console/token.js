// The server's token. It is kept in the storage of this very host and port: a cookie would go to every port.

import { lasting } from "./memory.js";

let given; // For a browser whose storage is off.

export function token() {
  return lasting.get("token") ?? given ?? "";
}

/** Keeps the token in `text`, which is the printed link or the token alone, if the server takes it. */
export async function signIn(text) {
  const [, offered] = text.trim().match(/^(?:.*[?&]token=)?([\w.~-]+)(?:[&#].*)?$/) ?? [];
  const isTaken = offered && (await fetch("api/server", { headers: { Authorization: `Bearer ${offered}` } })).ok;
  if (!isTaken) return false;
  given = offered;
  lasting.set("token", offered);
  return true;
}

/** Takes the token out of the address, so that it is in no bookmark. */
export async function signInByLink() {
  if (!location.search) return;
  const link = location.search;
  history.replaceState(null, "", location.pathname + location.hash);
  await signIn(link).catch(() => false);
}
