import { go, linkTo } from "../../address.js";
import { element, field, form, openDialog } from "../../dom.js";
import { Task } from "../../task.js";
import { toast } from "../../toast.js";
import { counted } from "../../words.js";
import { freshDesk } from "../view.js";

export function confirmDeletion(collection, upload) {
  const [{ name, info }, { era }, task] = [collection, collection.feed, new Task()];
  const rule = { required: "", autofocus: "", autocomplete: "off", pattern: name.replaceAll(".", "\\.") };
  const question = form(
    "form.stack",
    () => task.run("", remove),
    element(
      "p",
      `Its ${counted(info.articles, "article")}, corrections and watches go with it. This cannot be undone.`,
    ),
    field("Type its name", element("input", rule)),
    task.error,
    element("button.danger", "Delete"),
  );
  const dialog = openDialog("", `Delete ${name}?`, question);

  async function remove() {
    await collection.requireSame(era);
    upload.cancel();
    await collection.remove([]);
    dialog.close();
    go(linkTo(["collections"]));
    freshDesk(name);
    toast(`Deleted ${name}.`);
  }
}
