import { button, element, field, form, select } from "../../dom.js";
import { Live } from "../../live.js";
import { inPercent, scoringFields, scoringHelp, setModel } from "../../models.js";
import { inputError, Task } from "../../task.js";
import { confirmDeletion } from "../dialogs/deletion.js";

const orNull = (parse) => (typed) => (typed === "" ? null : parse(typed));
// For each control: what it shows of a collection's info, and what its value means to the API.
const SETTINGS = {
  model: [({ model }) => model, String],
  method: [({ method }) => method, String],
  threshold: [(info) => inPercent(info.threshold_in_force), orNull((typed) => typed / 100)],
  window_hours: [(info) => info.window_hours ?? "", orNull(Number)],
  auto_merge: [(info) => info.auto_merge, (chosen) => chosen === "true"],
};

/** A control follows the server until it is edited. Only those that were edited are saved. */
export function settingsTab(collection, upload) {
  const [live, task] = [new Live(collection.feed), new Task()];
  const hours = { name: "window_hours", type: "number", min: 0, step: "any", placeholder: "no limit" };
  const inputs = form(
    "form.card.stack",
    () => task.run("Saving…", save),
    { oninput: () => task.stop() },
    element(
      "div.fields",
      scoringFields({}),
      field("Window, hours", element("input", hours)),
      field("Regrouping", select("auto_merge", { true: "Automatic", false: "Left to an editor" })),
    ),
    element(
      "p.quiet",
      "An article is compared with those dated within the window. Changes apply to articles that arrive from now on. The model is fixed once there are articles, except by ",
      element("code", "samestory reindex"),
      ".",
    ),
    element("div.actions", element("button.primary", "Save"), task.status),
  );
  const controls = inputs.elements;
  const deletion = button("Delete this collection…", () => confirmDeletion(collection, upload), ".danger");
  let before = {}; // what each control showed before it was edited
  let era = null;

  const stored = (name) => String(SETTINGS[name][0](collection.info));
  const edited = () => Object.keys(before).filter((name) => controls[name].value !== before[name]);

  function follow(kept) {
    for (const name of Object.keys(SETTINGS).filter((name) => !kept.includes(name))) {
      if (before[name] !== stored(name)) task.status.textContent = "";
      before[name] = stored(name);
      if (controls[name].value === before[name]) continue;
      if (name === "model") setModel(controls.model, before.model);
      else controls[name].value = before[name];
    }
    controls.model.disabled = collection.info.articles > 0;
    era = collection.feed.era;
  }

  async function save(signal) {
    const [names, seen] = [edited(), { ...before }];
    await collection.requireSame(era);
    const changed = names.filter((name) => ![seen[name], controls[name].value].includes(stored(name)));
    if (changed.length) {
      follow(names.filter((name) => !changed.includes(name)));
      throw inputError("nothing was saved, since someone else has changed that setting; it now shows theirs");
    }
    if (!names.length) return "Nothing was changed.";
    const settings = Object.fromEntries(names.map((name) => [name, SETTINGS[name][1](controls[name].value)]));
    await collection.write("PUT", [], settings, { signal });
    follow([]);
    return "Saved.";
  }

  return {
    node: element("div.stack", inputs, task.error, scoringHelp(), element("div.actions", deletion)),
    show: () => live.start((_, change) => follow(change ? edited() : [])),
    hide: () => (live.stop(), task.stop()),
  };
}
