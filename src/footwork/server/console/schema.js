// Between a JSON schema's values and what is typed for them.
//
// An entry is `{ use, typed }`. `use` tells three things apart: "value", "null" and "nothing", which leaves it out.
// `typed` is a string, or a list or an object of entries.

import { t } from "./language.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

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
  else if (Object.keys(own.properties ?? {}).length) kind = "object";
  const takesText = [...types, ...real.map((option) => option?.type)].includes("string");
  const takesNull = nullable || !(own.type || options);
  const required = Array.isArray(own.required) ? own.required : [];
  return { ...own, kind, choices, nullable, takesText, takesNull, required };
}

export function toEntry(schema, value) {
  const own = shape(schema);
  const isNull = value === null && (own.nullable || own.kind !== "json");
  const use = value === undefined ? "nothing" : isNull ? "null" : "value";
  return { use, typed: typedFor(own, use === "value" ? value : undefined) };
}

function typedFor({ kind, items, properties }, value) {
  if (kind === "list") return Array.isArray(value) ? value.map((item) => toEntry(items, item)) : [];
  if (kind === "object") {
    const given = new Map(Object.entries(value ?? {}));
    const names = new Set([...Object.keys(properties), ...given.keys()]); // A key that the schema lacks is kept too.
    return Object.fromEntries([...names].map((name) => [name, toEntry(properties[name], given.get(name))]));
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
