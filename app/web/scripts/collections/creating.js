import { element, field } from "../dom.js";
import { inputError } from "../task.js";
import { Collection } from "./collection.js";

export function nameField(value) {
  const rule = {
    pattern: "[A-Za-z0-9_][A-Za-z0-9_.\\-]*",
    title: "Letters without accents, digits, and _ . -",
    maxlength: 100,
  };
  return field(
    "Name",
    element("input", {
      name: "collection",
      required: "",
      autocomplete: "off",
      autofocus: value && "",
      value,
      ...rule,
    }),
  );
}

/** `PUT` alone would change the settings of one that exists. */
export async function create(name, settings, signal) {
  const collection = new Collection(name);
  const existing = await collection.load(signal).catch((error) => {
    if (error.code !== "unknown_collection") throw error;
  });
  if (existing) throw inputError(`there is a collection named ${name} already`);
  await collection.configure(settings, signal);
  return collection;
}
