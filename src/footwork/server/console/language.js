// The console's words, in the language that the person chose or else the browser's.

import { lasting } from "./memory.js";
import english from "./words-en.js";
import chinese from "./words-zh.js";

export const language = lasting.get("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

const words = language === "zh" ? chinese : english;
const numbers = new Intl.NumberFormat(language);

/** The words for `key`, with each `{name}` filled from `values`. */
export function t(key, values = {}) {
  const written = (value) => (typeof value === "number" ? numbers.format(value) : value);
  return (words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => written(values[name]));
}

export function duration(seconds) {
  if (seconds < 0.9995) return t("milliseconds", { n: Math.round(seconds * 1000) });
  if (seconds < 59.95) return t("seconds", { n: seconds.toFixed(1) });
  const whole = Math.round(seconds);
  return t("minutes", { n: Math.floor(whole / 60), s: whole % 60 });
}

/** The time for a moment today, and the day for an earlier one. */
export function moment(seconds) {
  const date = new Date(seconds * 1000);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}
