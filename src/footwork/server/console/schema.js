// Between a JSON schema's values and what is typed for them. An entry is a string, or a list or object of entries.

import { t } from "./language.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export class BadEntry extends Error {
  constructor(path, problem) {
    super(t(problem, { name: path.join(".") }));
    this.path = path;
  }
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
  return { ...own, kind, choices, nullable, required: Array.isArray(own.required) ? own.required : [] };
}

export function toEntry(schema, value) {
  const { kind, items, properties } = shape(schema);
  if (kind === "list") return Array.isArray(value) ? value.map((item) => toEntry(items, item)) : [];
  if (kind === "object") {
    const given = new Map(Object.entries(value ?? {}));
    return Object.fromEntries(Object.entries(properties).map(([name, part]) => [name, toEntry(part, given.get(name))]));
  }
  if (value == null) return "";
  return kind === "string" ? String(value) : JSON.stringify(value);
}

/** The value that was typed, or undefined for an optional one left blank. Throws `BadEntry`. */
export function toValue(schema, entry, required = true, path = []) {
  const { kind, items, properties, nullable, required: needed } = shape(schema);
  if (isBlank(entry) && !required) return undefined;
  if (isBlank(entry) && nullable) return null;
  if (kind === "list") return entry.map((item, at) => toValue(items, item, true, [...path, at + 1]));
  if (kind === "object") {
    const read = ([name, part]) => [name, toValue(part, entry[name], needed.includes(name), [...path, name])];
    const pairs = Object.entries(properties).map(read);
    return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
  }
  if (entry === "") throw new BadEntry(path, "isRequired");
  if (kind === "string") return entry;
  if (kind === "integer" || kind === "number") return toNumber(entry.normalize("NFKC").trim(), kind, path);
  try {
    return JSON.parse(entry);
  } catch {
    if (/^\s*[[{"]/.test(entry)) throw new BadEntry(path, "needsJson");
    return entry;
  }
}

function toNumber(text, kind, path) {
  if (/^-?[1-9]\d{15,}$/.test(text) && JSON.rawJSON) return JSON.rawJSON(text); // Too long for a double.
  const number = NUMBER.test(text) ? Number(text) : NaN;
  if (kind === "integer" && !Number.isInteger(number)) throw new BadEntry(path, "needsInteger");
  if (!Number.isFinite(number)) throw new BadEntry(path, "needsNumber");
  return number;
}

function isBlank(entry) {
  return typeof entry === "string" ? entry === "" : Object.values(entry).every(isBlank);
}
