import { go, linkTo } from "../address.js";
import { button, element, field, fill, form, openDialog, select } from "../dom.js";
import { scoringFields, scoringHelp, scoringOf } from "../models.js";
import { Task } from "../task.js";
import { toast } from "../toast.js";
import { counted } from "../words.js";

export function settingsTab(collection, onDeleted) {
  const node = element("div.stack");
  const task = new Task();

  function show() {
    const { info } = collection;
    const hours = element("input", {
      name: "window_hours",
      type: "number",
      min: 0,
      step: "any",
      placeholder: "no limit",
      value: info.window_hours,
    });
    const merging = select(
      "auto_merge",
      { false: "Wait for an editor", true: "Are applied at once" },
      String(info.auto_merge),
    );
    const inputs = form(
      "form.card.stack",
      () => task.run("Saving…", (signal) => save(inputs, signal)),
      element(
        "div.fields",
        scoringFields({ ...info, threshold: info.threshold_in_force }),
        field("Window, hours", hours),
        field("Suggested merges", merging),
      ),
      element(
        "p.quiet",
        "An article is compared with those dated within the window. Changes apply to articles that arrive from now on. The model is fixed once there are articles, except by ",
        element("code", "samestory reindex"),
        ".",
      ),
      element("div.actions", element("button.primary", "Save"), task.status),
    );
    inputs.elements.model.disabled = info.articles > 0;
    saved = settingsOf(inputs);
    task.stop();
    fill(
      node,
      inputs,
      task.error,
      scoringHelp(),
      element("div.actions", button("Delete this collection…", confirmDeletion, ".danger")),
    );
  }

  let saved = null;

  // Only what was changed, so that a colleague's change to another setting stands.
  async function save(inputs, signal) {
    const settings = settingsOf(inputs);
    await collection.configure(
      Object.fromEntries(Object.entries(settings).filter(([name, value]) => value !== saved[name])),
      signal,
    );
    saved = settings;
    return "Saved.";
  }

  function confirmDeletion() {
    const deletion = new Task();
    const typed = element("input", {
      required: "",
      autofocus: "",
      autocomplete: "off",
      pattern: collection.name.replaceAll(".", "\\."),
    });
    const remove = () =>
      deletion.run("", async () => {
        await collection.send("DELETE", []);
        dialog.close();
        onDeleted();
        toast(`Deleted ${collection.name}.`);
        go(linkTo(["collections"]));
      });
    const warning = element(
      "p",
      `Its ${counted(collection.info.articles, "article")} and all corrections go with it. This cannot be undone.`,
    );
    const question = form(
      "form.stack",
      remove,
      warning,
      field("Type its name", typed),
      deletion.error,
      element("button.danger", "Delete"),
    );
    const dialog = openDialog("", `Delete ${collection.name}?`, question);
  }

  return { node, show };
}

function settingsOf(inputs) {
  const { window_hours: hours, auto_merge: merging } = inputs.elements;
  return {
    ...scoringOf(inputs),
    window_hours: hours.value ? Number(hours.value) : null,
    auto_merge: merging.value === "true",
  };
}
