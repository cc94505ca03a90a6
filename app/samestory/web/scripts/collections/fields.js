import { element, field } from "../dom.js";
import { browserMemory } from "../memory.js";
import { editorName } from "./model/editor.js";

/** For a collection or a watch. */
export function nameField(value) {
  const rule = {
    pattern: "[A-Za-z0-9_][A-Za-z0-9_.\\-]*",
    title: "Letters without accents, digits, and _ . -",
    maxlength: 100,
  };
  const attributes = { name: "called", required: "", autocomplete: "off", autofocus: value && "", value };
  return field("Name", element("input", { ...attributes, ...rule }));
}

/** The nearest that a name may be to these words. */
export function nameFrom(words, otherwise) {
  const plain = words.normalize("NFKD").replace(/\p{M}/gu, "");
  return (
    plain
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[.-]+|-+$/g, "")
      .slice(0, 60) || otherwise
  );
}

export function signatureField() {
  const oninput = ({ target }) => browserMemory.set("editor", target.value.trim());
  const input = element("input", { value: editorName(), maxlength: 200, autocomplete: "name", oninput });
  return field("Your name (optional)", input);
}
