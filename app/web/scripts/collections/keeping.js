import { go } from "../address.js";
import { element, form, openDialog } from "../dom.js";
import { Task } from "../task.js";
import { create, nameField } from "./creating.js";
import { freshDesk } from "./view.js";

/** Stores a grouped file, with the stories that it has. */
export function keepAsCollection(stem, { stories, scoring }) {
  const task = new Task();
  const keep = async (signal) => {
    const collection = await create(inputs.elements.collection.value, scoring, signal);
    const articles = stories.flat().map((member) => ({ ...member, ...member.given }));
    articles.sort((one, other) => one.position - other.position);
    dialog.close();
    freshDesk(collection.name).upload.start(stem, { articles, errors: [], warnings: [] }, true);
    go(collection.link());
  };
  const inputs = form(
    "form.stack",
    () => task.run("", keep),
    element(
      "p",
      "The server then stores these articles in these stories. Others can open them, correct them and add more.",
    ),
    nameField(stem.replace(/[^\w.-]+/g, "-").replace(/^[.-]+/, "") || "feed"),
    task.error,
    element("button.primary", "Keep"),
  );
  const dialog = openDialog("", "Keep as a collection", inputs);
}
