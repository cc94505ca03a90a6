import { action, element } from "../../dom.js";
import { counted, headline, quoted, timeOf, when } from "../../words.js";
import { signatureField } from "../fields.js";
import { pagedTab } from "./paged.js";

/** The editors' corrections, newest first, with those that were undone. */
export function historyTab(collection) {
  let headlines = new Map(); // by article, while the correction still lists it

  // Stories go by their present titles, and by none once they have ended.
  async function complete(corrections, signal) {
    const ids = [...new Set(corrections.flatMap(({ from, to }) => [...from, to]))];
    const cards = await collection.cards("stories", ids, {}, signal);
    const headlineOf = async (id) => {
      const article = !headlines.has(id) && (await collection.find(["articles", id], signal));
      return [id, article ? headline(article) : headlines.get(id)];
    };
    headlines = new Map(await Promise.all(corrections.map(({ articles }) => headlineOf(articles[0]))));
    return corrections.map((each) => ({
      ...each,
      first: headlines.get(each.articles[0]),
      titles: Object.fromEntries([...each.from, each.to].map((id) => [id, cards.get(id)?.title])),
    }));
  }

  function said({ kind, from, to, titles, from_developments: left, to_developments: joined }, what) {
    const story = (id, otherwise = "a story that has since ended") =>
      titles[id] ? element("a", { href: collection.link({ story: id }) }, quoted(titles[id])) : otherwise;
    const origins = from.filter((id) => id !== to).map((id, place) => [place > 0 && " and ", story(id)]);
    if (kind === "merge") return [element("strong", "Merged"), ` the story of ${what} into `, story(to)];
    if (kind === "split") {
      const link = titles[to] && element("a", { href: collection.link({ story: to }) }, "a story of its own");
      return [element("strong", "Split"), ` ${what} off `, origins, " as ", link || "a story of its own"];
    }
    if (origins.length) return [element("strong", "Moved"), ` ${what} from `, origins, " to ", story(to)];
    const where = joined.join() === left.join() ? "within" : "to another development of";
    return [element("strong", "Moved"), ` ${what} ${where} `, story(to)];
  }

  function render(correction) {
    const { id, at, by, note, articles, first, undone } = correction;
    const others = articles.length > 1 ? ` and ${articles.length - 1} more` : "";
    const what = first ? quoted(first) + others : counted(articles.length, "article");
    const about = (moment, ...texts) =>
      element(
        "p.about",
        element("span", moment),
        texts.map((text) => text && element("bdi", text)),
      );
    const undo = () => collection.editor.undo(id);
    return element(
      "li.card.spread",
      element("div", element("p", said(correction, what)), about(when(timeOf(at)), by, note)),
      undone
        ? about(`Undone ${when(timeOf(undone.at))}`, undone.by)
        : action(["Undo", element("span.unseen", `: ${what}`)], undo, ".small"),
    );
  }

  const intro = element("p.quiet", "Every move, split and merge. The model can be trained on them.");
  return pagedTab(collection, {
    route: "corrections",
    label: "Corrections",
    head: element("div.spread", intro, signatureField()),
    nothing: "Nobody has corrected anything here.",
    complete,
    render,
  });
}
