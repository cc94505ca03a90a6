import { element, form, openDialog, pagedList, radios } from "../../dom.js";
import { plainRow } from "../../stories/member.js";
import { Task } from "../../task.js";
import { toast } from "../../toast.js";
import { counted } from "../../words.js";

const FIRST_SHOWN = 4;
const WAYS = {
  down: "Take down: its id, address and text are refused if they come again",
  delete: "Only delete: it is stored again if a feed or a file brings it",
};

/** Names the articles first, since nothing can bring them back. */
export function confirmRemoval(collection, articles) {
  const task = new Task();
  const what = counted(articles.length, "article");
  const question = form(
    "form.stack",
    () => task.run("Removing…", remove),
    pagedList("ul.plain", articles, plainRow, FIRST_SHOWN),
    radios("How", "way", WAYS),
    element("p.quiet", "Either way the text is erased, and this cannot be undone."),
    task.error,
    element("div.actions", element("button.danger", `Remove ${what}`), task.status),
  );
  const dialog = openDialog(".picker", `Remove ${what}?`, question);

  async function remove(signal) {
    const suppress = question.elements.way.value === "down";
    try {
      for (const { id } of articles) await collection.remove(["articles", id], { suppress });
    } finally {
      await collection.feed.afterOwnWrite();
    }
    if (signal.aborted) return;
    dialog.close();
    const list = suppress && element("a", { href: collection.link({}, "takedowns") }, "See the takedowns");
    toast(`${suppress ? "Took down" : "Deleted"} ${what}.`, list);
  }
}
