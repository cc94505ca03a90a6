import { go } from "../../address.js";
import { element, field, form, openDialog } from "../../dom.js";
import { wanted } from "../../stories/filters.js";
import { inputError, Task } from "../../task.js";
import { counted, languageName, quoted } from "../../words.js";
import { nameField, nameFrom } from "../fields.js";

export function watchTerms({ q, source, language, min_sources: least }) {
  const part = source?.match(/^\*(.+)\*$/s)?.[1];
  const terms = [
    q && quoted(q),
    source && (part ? `from a source with ${quoted(part)} in its name` : `from ${quoted(source)}`),
    language && `in ${languageName(language)}`,
    least > 1 && `once it has ${counted(least, "source")}`,
  ];
  return `Each new development${q ? " with" : ""} ${terms.filter(Boolean).join(", ")}`.trim();
}

/** Of the address's filters, a watch takes the search, the source and the language. */
export function saveAsWatch(collection, query) {
  const { q, source, language } = wanted({ ...query, range: "" });
  const [{ era }, task] = [collection.feed, new Task()];
  const least = element("input", { type: "number", min: 1, max: 1000, value: 1, required: "" });
  const inputs = form(
    "form.stack",
    () => task.run("", save),
    element("p", `${watchTerms({ q, source, language })} gives one alert, from now on.`),
    element("div.fields", nameField(nameFrom(q || source, "everything")), field("Fewest sources", least)),
    task.error,
    element("button.primary", "Save the watch"),
  );
  const dialog = openDialog("", "Save as a watch", inputs);

  async function save(signal) {
    const watch = inputs.elements.called.value;
    await collection.requireSame(era); // or saving would make a deleted collection again
    if (await collection.find(["watches", watch], signal))
      throw inputError(`there is a watch named ${watch} already`);
    const filters = { q: q || null, source: source || null, language, min_sources: Number(least.value) };
    await collection.write("PUT", ["watches", watch], filters, { signal });
    dialog.close();
    go(collection.link({ watch }, "watches"));
  }
}
