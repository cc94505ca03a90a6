import { go } from "../../address.js";
import { element, form, openDialog } from "../../dom.js";
import { asRecord } from "../../files/reading.js";
import { Task } from "../../task.js";
import { nameField, nameFrom } from "../fields.js";
import { Collection } from "../model/collection.js";
import { freshDesk } from "../view.js";

/** Stores a grouped file as it was shown: its stories, developments, copies and links. */
export function keepAsCollection(stem, { stories, failed, scoring }) {
  const task = new Task();
  const inputs = form(
    "form.stack",
    () => task.run("", keep),
    element(
      "p",
      "The server then stores these articles in these stories. Others can open them, correct them and add more.",
    ),
    nameField(nameFrom(stem, "feed")),
    task.error,
    element("button.primary", "Keep"),
  );
  const dialog = openDialog("", "Keep as a collection", inputs);

  async function keep(signal) {
    const name = inputs.elements.called.value;
    await Collection.create(name, scoring, signal);
    dialog.close();
    const { upload, collection } = freshDesk(name);
    const reading = { articles: withOwnIds(stories), errors: failed, warnings: [] };
    upload.start(stem, reading, { keep_stories: true, keep_links: true }, recordOf);
    go(collection.link());
  }
}

function recordOf(member) {
  const { story, development, copy_of, match, probability } = member;
  return { ...asRecord(member), story, development, copy_of, match, probability };
}

/**
 * Links name articles by their ids, so every row needs one, and one of its own. The order is the one that
 * gives a collection the same titles and first articles, with each copy after its original.
 */
function withOwnIds(stories) {
  const [used, ids] = [new Set(), new Map()];
  for (const { id, given, url, position } of stories
    .flat()
    .sort((one, other) => one.position - other.position)) {
    const key = given.id ?? url ?? "";
    ids.set(id, key && !used.has(key) ? key : `${key.slice(0, 400)} (row ${position + 1})`.trim());
    used.add(key);
  }
  const isCopy = ({ copy_of }) => copy_of !== null;
  return stories.flatMap((members) =>
    members
      .toSorted((one, other) => isCopy(one) - isCopy(other) || one.turn - other.turn)
      .map((each) => ({
        ...each,
        id: ids.get(each.id),
        copy_of: ids.get(each.copy_of),
        match: ids.get(each.match),
      })),
  );
}
