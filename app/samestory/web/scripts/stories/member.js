import { element } from "../dom.js";
import { headline, percent, quoted, shortened, timeOf, when } from "../words.js";

const OPENING_CHARS = 150;

/** Where and when an article appeared. Only a web address becomes a link. */
export function origin({ source, published, url }) {
  const name = source ? shortened(source, 60) : "original";
  const link =
    /^https?:\/\//i.test(url ?? "") && element("a", { href: url, target: "_blank", rel: "noreferrer" }, name);
  return [
    (link || source) && element("bdi", link || name),
    published && element("span", when(timeOf(published))),
  ];
}

/** An article in a few words, with nothing to do. */
export const plainRow = (article) =>
  element("li", element("p", { dir: "auto" }, headline(article)), element("p.about", origin(article)));

/**
 * An article of the open story. `cover` is the headline of its original, and `tick` its checkbox.
 * One that `isTimed` stands right under its own time.
 */
export function memberRow(member, { search, href, tick, isLead }) {
  const { id, title, text, manual, probability, cover, isFound, isNew, isTimed } = member;
  const opening = search.passage(member) || (isLead && title && text && shortened(text, OPENING_CHARS));
  const copy = cover && (cover === headline(member) ? "copy" : `copy of ${quoted(cover)}`);
  const match = !cover && !isLead && probability && `${percent(probability)}\u00a0match`;
  return element(
    isFound ? "div.member.found" : "div.member",
    tick,
    element("a.headline", { href, dir: "auto", "data-key": `open ${id}` }, search.marked(headline(member))),
    opening && element("p.opening", { dir: "auto" }, search.marked(opening)),
    element(
      "p.about",
      isNew && element("span.badge.new", "new"),
      origin(isTimed ? { ...member, published: null } : member),
      [manual ? "placed by an editor" : match, copy].map((said) => said && element("span", said)),
    ),
  );
}
