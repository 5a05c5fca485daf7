// What the browser keeps over a reload. Where storage is off or full, the console works and forgets.

function store(area) {
  return {
    get(key) {
      try {
        return JSON.parse(window[area].getItem(`footwork:${key}`)) ?? undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        if (value === undefined) window[area].removeItem(`footwork:${key}`);
        else window[area].setItem(`footwork:${key}`, JSON.stringify(value));
      } catch {
        // Only the memory of it is lost.
      }
    },
  };
}

/** Choices, which every tab shares. */
export const lasting = store("localStorage");

/** This tab's place and drafts. They go with the tab, so no half-typed text stays on the machine. */
export const thisTab = store("sessionStorage");

/** Something half typed. Use `set`, or change `value` and `save()`; `discard()` once the server has it. */
export function draft(name, blank) {
  const key = `draft:${name}`;
  const value = thisTab.get(key) ?? blank;
  const save = () => thisTab.set(key, value);
  const set = (changes) => {
    Object.assign(value, changes);
    save();
  };
  return { value, save, set, discard: () => thisTab.set(key, undefined) };
}
