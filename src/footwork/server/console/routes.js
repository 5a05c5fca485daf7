// The address names the page, so a reload, a bookmark and the Back button all work.

export const HOME = "#/";
export const LESSONS = "#/lessons";

export function runLink(id) {
  return `#/runs/${encodeURIComponent(id)}`;
}

export function openRun(run) {
  location.hash = runLink(run.id);
}

/** A child run serves a call of another run, and is steered from that one. */
export function isChild(id) {
  return id.startsWith("sub:");
}

/** The id of the run that the address names, if it names one. */
export function currentRun() {
  const [, id] = location.hash.match(/^#\/runs\/(.+)/) ?? [];
  try {
    return id && decodeURIComponent(id);
  } catch {
    return id;
  }
}
