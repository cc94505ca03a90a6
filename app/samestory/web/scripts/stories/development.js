import { button, element, pagedList } from "../dom.js";
import { counted, timeOf, when } from "../words.js";

const FIRST_REPEATS = 20;
const SOURCES_NAMED = 4;

/** The words that set a development apart from its story's earlier ones. */
export const additions = (adds) =>
  adds.length > 0 &&
  element(
    "span.adds",
    element("span.quiet", "Adds "),
    adds.map((word) => [element("bdi", word), " "]),
  );

/** Each source's articles, the most first. */
export function bySource(members) {
  const groups = Map.groupBy(
    members.filter(({ source }) => source),
    ({ source }) => source.toLowerCase(),
  );
  return [...groups.values()].sort((one, other) => other.length - one.length);
}

/**
 * One stop of a timeline: its lead, what it adds, its sources, and its repeats behind a fold.
 * `row(member, isLead)` draws an article, and `unfolded` holds the ids of the open folds.
 */
export function developmentRow({ id, began, adds, lead, repeats }, row, unfolded) {
  const sources = bySource([lead, ...repeats]).map(([{ source }]) => source);
  const unnamed = sources.length - SOURCES_NAMED;
  const fold = element("div.repeats");
  const toggle = button(counted(repeats.length, "repeat"), () => unfold(fold.hidden), ".fold");
  function unfold(isOpen) {
    unfolded[isOpen ? "add" : "delete"](id);
    toggle.ariaExpanded = isOpen;
    fold.hidden = !isOpen;
    if (!isOpen || fold.firstChild) return;
    fold.append(...pagedList("ul", repeats, (each) => element("li", row(each, false)), FIRST_REPEATS));
  }
  toggle.dataset.key = "fold";
  unfold(unfolded.has(id));
  return element(
    "li.development",
    element("p.stop", began && element("span.time", when(timeOf(began))), additions(adds)),
    row(lead, true),
    repeats.length > 0 && [
      element(
        "p.about.folded",
        toggle,
        !unfolded.has(id) && repeats.some(({ isNew }) => isNew) && element("span.badge.new", "new"),
        sources.length > 1 &&
          element(
            "span",
            sources
              .slice(0, SOURCES_NAMED)
              .map((source, place) => [place > 0 && ", ", element("bdi", source)]),
            unnamed > 0 && ` and ${unnamed} more`,
          ),
      ),
      fold,
    ],
  );
}
