// Between a JSON schema's values and what is typed for them.
//
// An entry is `{ use, typed }`. `use` is "value", "null", "nothing", which leaves it out, or "unset", to be chosen.
// `typed` is a string, or a list or an object of entries.

import { t } from "./language.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = "<not finite>";
const UNWRITABLE = [NOT_FINITE, "<new each time>", "**********"]; // What stands for a value that no call can hold.

export class BadEntry extends Error {
  constructor(path, problem, values) {
    super(t(problem, { name: path, ...values }));
    this.path = path;
  }
}

/** The name of a part of `path`, as the server writes it. */
export function within(path, key) {
  if (typeof key === "number") return `${path}[${key}]`;
  return path ? `${path}.${key}` : key;
}

/** JSON whose numbers are written again digit for digit. A person must see, and send, the very call that runs. */
export function parseExactly(text, onNumber) {
  return JSON.parse(text, (_, value, context) => {
    if (typeof value !== "number" || !context || context.source === String(value)) return value;
    onNumber?.(context.source);
    return JSON.rawJSON(context.source);
  });
}

/** The values in the server's texts of what a function gets, by name. JSON has no word for Infinity or NaN. */
export function parseGotten(texts = {}) {
  const finite = (text) =>
    text.replace(/"(?:[^"\\]|\\.)*"|(-?Infinity|NaN)/g, (all, number) => (number ? `"${NOT_FINITE}"` : all));
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, parseExactly(finite(text))]));
}

/** `object[name]`, but nothing for a name such as "constructor" that it only inherits. */
export function partOf(object, name) {
  return object != null && Object.hasOwn(object, name) ? object[name] : undefined;
}

/** The schema of a call's arguments: an object, even if it is empty. It has the `given` ones that **options take. */
export function argumentsSchema(parameters = {}, given = {}) {
  const untyped = Object.fromEntries(Object.keys(given).map((name) => [name, {}]));
  const properties = { ...untyped, ...parameters.properties };
  return { properties, required: parameters.required, additionalProperties: false };
}

/** The schema without its "or null", and the `kind` of control that suits it. Anything unusual is typed as JSON. */
export function shape(schema) {
  let own = schema?.constructor === Object ? schema : {};
  const options = own.anyOf ?? own.oneOf;
  const real = Array.isArray(options) ? options.filter((option) => option?.type !== "null") : [];
  const nullable = [own.type].flat().includes("null") || real.length < options?.length;
  if (real.length === 1) own = { ...real[0], ...own };
  const types = [own.type].flat().filter((type) => type !== "null");
  const type = types.length === 1 ? types[0] : undefined;
  const choices = "const" in own ? [own.const] : type === "boolean" ? [true, false] : own.enum;
  let kind = ["string", "integer", "number"].includes(type) ? type : "json";
  if (Array.isArray(choices)) kind = "choice";
  else if (type === "array" && own.items && !own.prefixItems) kind = "list";
  else if (own.properties && (Object.keys(own.properties).length || own.additionalProperties === false))
    kind = "object";
  const takesText = [...types, ...real.map((option) => option?.type)].includes("string");
  const takesNull = nullable || !(own.type || options);
  const required = Array.isArray(own.required) ? own.required : [];
  return { ...own, kind, choices, nullable, takesText, takesNull, required };
}

/** A list or an object that is left out begins as its default, `fallback`, so that changing a part keeps the rest. */
export function toEntry(schema, value, fallback) {
  const own = shape(schema);
  if (value === undefined) {
    const start = fallback === undefined ? own.default : fallback;
    const hasParts = typeof start === "object" && start !== null && !JSON.isRawJSON?.(start);
    const canBeTyped = hasParts && (own.kind !== "json" || !isUnwritable(start));
    return { use: "nothing", typed: typedFor(own, canBeTyped ? start : undefined, undefined, fromDefault) };
  }
  if (value === null && (own.nullable || own.kind !== "json")) return { use: "null", typed: typedFor(own) };
  return { use: "value", typed: typedFor(own, value, fallback) };
}

/** The entry for a part of a default. One that cannot be written is left out, unless it would get another value so. */
function fromDefault(schema, value) {
  const own = shape(schema);
  if (value == null) return toEntry(schema, value);
  if (["list", "object"].includes(own.kind) || !isUnwritable(value))
    return { use: "value", typed: typedFor(own, value, undefined, fromDefault) };
  return { use: "default" in own ? "unset" : "nothing", typed: "" };
}

function isUnwritable(value) {
  return UNWRITABLE.some((mark) => JSON.stringify(value).includes(mark));
}

function typedFor({ kind, items, properties }, value, fallback, entryOf = toEntry) {
  if (kind === "list")
    return Array.isArray(value) ? value.map((item, at) => entryOf(items, item, partOf(fallback, at))) : [];
  if (kind === "object") {
    const names = new Set([...Object.keys(properties), ...Object.keys(value ?? {})]); // With any that the schema lacks.
    const entry = (name) => entryOf(partOf(properties, name), partOf(value, name), partOf(fallback, name));
    return Object.fromEntries([...names].map((name) => [name, entry(name)]));
  }
  if (value === undefined) return "";
  return kind === "string" ? String(value) : JSON.stringify(value);
}

/** The value that was typed, or undefined for an optional one that is left out. Throws `BadEntry`. */
export function toValue(schema, { use, typed }, required = true, path = "") {
  const own = shape(schema);
  if (use === "null") return null;
  if (use === "nothing" && !required) return undefined;
  if (own.kind === "list") return typed.map((item, at) => toValue(own.items, item, true, within(path, at)));
  if (own.kind === "object") {
    const read = ([name, part]) => toValue(own.properties[name], part, own.required.includes(name), within(path, name));
    const pairs = Object.entries(typed).map((pair) => [pair[0], read(pair)]);
    return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
  }
  if (use === "value" && (own.kind === "string" || (typed === "" && own.takesText && own.kind === "json")))
    return typed;
  if (typed === "") throw new BadEntry(path, required ? "isRequired" : "needsValue");
  if (own.kind === "choice") return JSON.parse(typed);
  if (own.kind === "json" && typed.trim() === "null" && !own.takesNull) throw new BadEntry(path, "notNull");
  if (own.kind === "json") return fromJson(typed, own.takesText, path);
  return toNumber(typed.normalize("NFKC").trim(), own.kind, path);
}

/** What is no JSON, and does not look meant as JSON, is text. */
function fromJson(text, takesText, path) {
  const respelt = [];
  let value;
  try {
    value = parseExactly(text, (digits) => isRespelt(digits) && respelt.push(digits));
  } catch {
    if (/^\s*[[{"]/.test(text)) throw new BadEntry(path, "needsJson");
    return text;
  }
  if (!respelt.length) return value;
  if (takesText && text.trim() === respelt[0]) return respelt[0];
  throw new BadEntry(path, "wouldChange", { written: respelt[0], read: String(Number(respelt[0])) });
}

/** Whether Python would read it as a float with other digits, as with a version such as 3.10. */
function isRespelt(digits) {
  return /^-?\d+\.\d+$/.test(digits) && !/^-?\d{1,15}\.0$|^-?0\.0{6}/.test(digits);
}

function toNumber(text, kind, path) {
  if (/^[+-]?\d+$/.test(text) && JSON.rawJSON) return JSON.rawJSON(String(BigInt(text))); // It may not fit a double.
  const number = NUMBER.test(text) ? Number(text) : NaN;
  if (kind === "integer" && !Number.isSafeInteger(number)) throw new BadEntry(path, "needsInteger");
  if (!Number.isFinite(number)) throw new BadEntry(path, "needsNumber");
  return number;
}
