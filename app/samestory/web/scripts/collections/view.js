import { go, linkTo } from "../address.js";
import { getAll } from "../api.js";
import { element, fill, focusOn, form } from "../dom.js";
import { modelField, modelOf } from "../models.js";
import { Task } from "../task.js";
import { counted } from "../words.js";
import { Desk } from "./desk.js";
import { nameField } from "./fields.js";
import { Collection } from "./model/collection.js";

const desks = new Map(); // kept, since one may be adding a file
const list = element("ul.collections", { "aria-label": "Collections" });
const [listing, creation] = [new Task(), new Task()];
const inputs = form(
  "form.card.fields",
  () => creation.run("", createOne),
  nameField(),
  modelField(),
  element("button.primary", "Create a collection"),
);
const overview = element(
  "div.stack",
  element("h2", "Collections"),
  element(
    "p.quiet",
    "A collection remembers articles and groups them as they arrive. Its stories can be read, searched and corrected.",
  ),
  listing.error,
  list,
  listing.status,
  inputs,
  creation.error,
);
const node = element("section", overview);
let desk = null;

export function collectionsView() {
  return {
    node,
    home: "collections",
    show,
    hide: () => desk?.hide(),
    takeFiles: (files) => desk?.takeFiles(files),
  };
}

/** Whatever was known of an earlier collection of that name is dropped. */
export function freshDesk(name) {
  return desks.set(name, new Desk(name)).get(name);
}

function show(place) {
  const [left, name] = [desk, place.path[1]];
  desk = name ? (desks.get(name) ?? freshDesk(name)) : null;
  if (desk !== left) {
    const hadFocus = node.contains(document.activeElement);
    left?.hide();
    fill(node, desk?.node ?? overview);
    if (hadFocus) focusOn(node.querySelector("h2"));
  }
  if (desk) desk.show(place);
  else listing.run("Loading…", listAll);
}

async function listAll(signal) {
  const all = await getAll("collections", {}, signal);
  const row = ({ name, stories, articles, model }) => {
    const facts = `${counted(stories, "story", "stories")} in ${counted(articles, "article")} · ${model}`;
    return element(
      "li",
      element(
        "a.card",
        { href: linkTo(["collections", name]) },
        element("span.title", name),
        element("span.about", facts),
      ),
    );
  };
  fill(list, all.map(row));
  return all.length ? "" : "There are none yet.";
}

async function createOne(signal) {
  const { called, model } = inputs.elements;
  const name = called.value;
  await Collection.create(name, { model: modelOf(model) }, signal);
  called.value = "";
  const { collection, upload } = freshDesk(name);
  upload.cancel();
  go(collection.link({}, "add"));
}
