// The console's words, in the language that the person chose or else the browser's.

import { lasting } from "./memory.js";
import serverChinese from "./server-zh.js";
import english from "./words-en.js";
import chinese from "./words-zh.js";

export const language = lasting.get("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

const LONGEST_MESSAGE = 2000;
const words = language === "zh" ? chinese : english;
const numbers = new Intl.NumberFormat(language);

/** The words for `key`, with each `{name}` filled from `values`. */
export function t(key, values = {}) {
  const written = (value) => (typeof value === "number" ? numbers.format(value) : value);
  return (words[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => written(values[name]));
}

const wordings = (language === "zh" ? serverChinese : []).map(([wording, translation]) => {
  const literal = wording.split("{}").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return [new RegExp(`^${literal.join("(.*?)")}$`, "s"), translation];
});

/** Text that the server wrote. What has no translation, such as a provider's own words, follows a line for its `code`. */
export function fromServer(text, code) {
  for (const [wording, translation] of text.length <= LONGEST_MESSAGE ? wordings : []) {
    const values = text.match(wording);
    if (values) return translation.replace(/\{(\d)\}/g, (_, at) => fromServer(values[at]));
  }
  return code && language === "zh" ? `${t(`error_${code}` in words ? `error_${code}` : "error_other")}${text}` : text;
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
