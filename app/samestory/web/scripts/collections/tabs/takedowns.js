import { action, element, field, form } from "../../dom.js";
import { toast, toastFailure } from "../../toast.js";
import { quoted, timeOf, when } from "../../words.js";
import { confirmRemoval } from "../dialogs/removal.js";
import { pagedTab } from "./paged.js";

const INTRO =
  "The collection refuses these ids, and the addresses and texts that they had. It keeps none of their words. " +
  "To take down an article that you see, tick it in its story and press “Remove”.";

export function takedownsTab(collection) {
  const named = element("input", { required: "", maxlength: 2000, autocomplete: "off", dir: "auto" });
  const inputs = form(
    "form.fields.naming",
    () => takeDown(named.value.trim()).catch(toastFailure),
    field("An article's id or web address", named),
    element("button", "Take down…"),
  );

  // What is stored is shown first. Anything else is refused ahead of its arrival.
  async function takeDown(id) {
    if (!id) return;
    const atAddress = /^https?:\/\//i.test(id) ? await collection.getAll(["articles"], { url: id }) : [];
    const stored = atAddress.length ? atAddress : [await collection.find(["articles", id])].filter(Boolean);
    named.value = "";
    if (stored.length) return confirmRemoval(collection, stored);
    await collection.write("DELETE", ["articles", id], undefined, { query: { suppress: true } });
    toast(`No article is stored as ${quoted(id)}. It will be refused if it comes.`);
  }

  async function lift(id) {
    await collection.remove(["suppressions", id]);
    await collection.feed.afterOwnWrite();
    toast(`Lifted. ${quoted(id)} is stored if it comes again.`);
  }

  const render = ({ id, at }) =>
    element(
      "li.card.spread",
      element(
        "div",
        element("p", element("bdi", id)),
        at && element("p.about", `Taken down ${when(timeOf(at))}`),
      ),
      action(["Lift", element("span.unseen", `: ${id}`)], () => lift(id).catch(toastFailure), ".small"),
    );

  return pagedTab(collection, {
    route: "suppressions",
    label: "Takedowns",
    head: [element("p.quiet", INTRO), inputs],
    nothing: "Nothing is taken down.",
    render,
  });
}
