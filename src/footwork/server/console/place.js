// Where the person is in a run: what they have opened, and how far down they are. It outlasts a reload.

import { draft } from "./memory.js";

const NEAR = 60;

export function placeIn(runId, page, signal) {
  const { value: kept, set } = draft(`place:${runId}`, { open: {}, at: null });
  const loads = [];
  let restored = false;

  // Steps off screen have only a guessed height, so the place is a step and not a number of pixels.
  function remember() {
    if (!restored || !page.offsetParent) return;
    const mark = [...page.querySelectorAll("[data-mark]")].find((one) => one.getBoundingClientRect().bottom > 0);
    const end = scrollY > 0 && isAtEnd();
    set({ at: mark && { mark: mark.dataset.mark, top: mark.getBoundingClientRect().top, end } });
  }

  addEventListener("pagehide", remember, { signal });
  signal.addEventListener("abort", remember);

  const folds = (prefix) => ({
    prefix,
    isOpen: (key) => Boolean(kept.open[prefix + key]),
    setOpen: (key, open) => set({ open: { ...kept.open, [prefix + key]: open || undefined } }),
    /** Something is on its way that will change the page's height. */
    waitFor: (load) => restored || loads.push(load),
  });

  return {
    ...folds(""),
    /** The folds of an earlier turn, whose steps have the same numbers. */
    within: (turnId) => folds(`${turnId}:`),

    async restore({ toEnd }) {
      await Promise.all(loads);
      if (signal.aborted) return;
      const mark = kept.at && page.querySelector(`[data-mark="${CSS.escape(kept.at.mark)}"]`);
      if (mark && !kept.at.end) settle(() => scrollBy(0, mark.getBoundingClientRect().top - kept.at.top));
      else if (kept.at?.end || toEnd) settle(scrollToEnd);
      restored = true;
    },

    /** Makes a change. Someone who watches the end of the page goes on seeing it. */
    following(change) {
      const [atEnd, height] = [restored && isAtEnd(), document.documentElement.scrollHeight];
      change();
      if (atEnd && height !== document.documentElement.scrollHeight) scrollToEnd();
    },
  };
}

function isAtEnd() {
  return innerHeight + scrollY >= document.documentElement.scrollHeight - NEAR;
}

function scrollToEnd() {
  scrollTo(0, document.documentElement.scrollHeight);
}

/** Scrolls again once the steps that came into view have their real heights. */
function settle(scroll, frames = 3) {
  scroll();
  if (frames) requestAnimationFrame(() => settle(scroll, frames - 1));
}
