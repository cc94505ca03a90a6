import { button, element, fill } from "../dom.js";
import { Task } from "../task.js";
import { counted, headline, quoted, timeOf, when } from "../words.js";
import { signatureField } from "./editor.js";

const PAGE = 20;

/** The editors' corrections, newest first, each of which can be undone. */
export function historyTab(collection) {
  const list = element("ul.rows", { "aria-label": "Corrections" });
  const task = new Task();
  let cursor = null;
  const more = button("Show older ones", () => load(cursor), ".more");
  const intro = element("p.quiet", "Every move, split and merge. The model can be trained on them.");
  const node = element(
    "div.stack",
    element("div.spread", intro, signatureField()),
    list,
    task.error,
    task.status,
    more,
  );

  function load(from) {
    more.hidden = true;
    return task.run("Loading…", async (signal) => {
      const page = await collection.get(["corrections"], { limit: PAGE, cursor: from }, signal);
      const rows = await Promise.all(page.items.map((item) => row(item, signal)));
      if (signal.aborted) return;
      fill(list, from && [...list.children], rows);
      more.hidden = !(cursor = page.next_cursor);
      return list.childElementCount ? "" : "Nobody has corrected anything here.";
    });
  }

  async function row({ id, kind, at, by, note, articles, to }, signal) {
    // Its articles and its story may since have been deleted.
    const find = (...path) => path[1] && collection.get(path, {}, signal).catch(() => null);
    const [first, story] = await Promise.all([find("articles", articles[0]), find("stories", to)]);
    const others = articles.length > 1 ? ` and ${articles.length - 1} more` : "";
    const what = first ? quoted(headline(first)) + others : counted(articles.length, "article");
    const where = story
      ? element("a", { href: collection.link({ story: to }) }, quoted(story.title))
      : "a story that has ended";
    const undo = button(
      ["Undo", element("span.unseen", `: ${what}`)],
      () => collection.editor.undo(id),
      ".small",
    );
    const said = element(
      "p",
      element("strong", kind === "merge" ? "Merged " : "Moved "),
      what,
      " into ",
      where,
    );
    const about = element(
      "p.about",
      element("span", when(timeOf(at))),
      [by, note].map((text) => text && element("bdi", text)),
    );
    return element("li.card.spread", element("div", said, about), undo);
  }

  return { node, show: () => load(null), hide: () => task.stop(), onCorrected: () => load(null) };
}
