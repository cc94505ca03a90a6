import { button, element, field, fill, openDialog, radios } from "../../dom.js";
import { storyFacts } from "../../stories/listing.js";
import { Task } from "../../task.js";
import { counted, named, quoted, timeOf, when } from "../../words.js";
import { signatureField } from "../fields.js";

const OFFERED = 12;
const KEYWORDS = 3;
const TYPING_MILLISECONDS = 250;

/** Asks for another story, or for a development of this one. Gives `{to, note}`, or null. */
export function pickDestination(collection, articles, from) {
  const level = radios("Where to", "level", {
    story: "Another story",
    development: "A development of this story",
  });
  const offers = (q, signal) =>
    level.querySelector(":checked").value === "story"
      ? otherStories(collection, from, q, signal)
      : developments(collection, from, articles, q, signal);
  return pick(`Move ${named(articles)} to…`, offers, level);
}

export const pickSurvivor = (collection, from) =>
  pick(`Merge ${quoted(from.title)} into…`, (q, signal) => otherStories(collection, from, q, signal));

function pick(title, offers, level) {
  return new Promise((answer) => {
    let [timer, choice] = [0, null];
    const list = element("ul.choices", { "aria-label": "Choices" });
    const task = new Task(list);
    const note = element("input", { maxlength: 2000, dir: "auto" });
    const oninput = () => {
      clearTimeout(timer);
      list.ariaBusy = true;
      timer = setTimeout(find, TYPING_MILLISECONDS);
    };
    const words = { "aria-label": "Search", placeholder: "Search", dir: "auto", maxlength: 200 };
    const search = element("input", { type: "search", autofocus: "", oninput, ...words });
    const signing = element("div.fields", signatureField(), field("Note (optional)", note));
    const dialog = openDialog(".picker", title, signing, level, search, task.status, task.error, list);
    dialog.addEventListener("close", () => (clearTimeout(timer), task.stop(), answer(choice)));
    level?.addEventListener("change", () => (fill(list), find()));
    find();

    function find() {
      task.run("Searching…", async (signal) => {
        const { heading, choices } = await offers(asPrefixes(search.value), signal);
        fill(list, choices.map(option));
        return heading;
      });
    }

    function option({ title, hit, facts, to }) {
      const content = [
        element("span.title", { dir: "auto" }, title),
        hit && element("span.hit", "Has ", quoted(hit)),
        element("span.about", facts.join(" · ")),
      ];
      const choose = () => {
        choice = { to, note: note.value.trim() || null };
        dialog.close();
      };
      return element("li", button(content, choose));
    }
  });
}

// Someone who is typing has not finished their words.
const asPrefixes = (typed) => typed.trim().replace(/(?<=^|\s)(?!OR(\s|$))[\p{L}\p{N}]\S*/gu, "$&*");

async function otherStories(collection, from, q, signal) {
  const list = async (asked) =>
    (await collection.page("stories", { ...asked, limit: OFFERED + 1 }, signal)).items;
  // Without a search, from all of the story's keywords to any of them.
  const words = from.keywords.slice(0, KEYWORDS);
  const related = [words.join(" "), words.slice(0, 2).join(" "), words.join(" OR ")].filter(Boolean);
  const lists = (q ? [q] : related).map((q) => list({ q, sort: "size" }));
  const found = (await Promise.all([...lists, q ? [] : list({ sort: "latest" })])).flat();
  const others = found.filter(({ id }) => id !== from.id);
  const choices = (await underOwnTitles(collection, "stories", others, signal)).map(({ card, hit }) => ({
    title: card.title,
    hit: q && hit,
    facts: [counted(card.size, "article"), ...storyFacts(card)],
    to: { story: card },
  }));
  const heading = q ? "Stories with those words:" : "Stories with its keywords, then the latest:";
  return { heading: choices.length ? heading : "No other story was found.", choices };
}

async function developments(collection, story, articles, q, signal) {
  const asked = { story: story.id, q, sort: "size", limit: OFFERED };
  const { items, next_cursor: hasMore } = await collection.page("developments", asked, signal);
  const others = items.filter(({ id }) => articles.some(({ development }) => development !== id));
  const choices = (await underOwnTitles(collection, "developments", others, signal)).map(({ card, hit }) => ({
    title: card.title,
    hit,
    facts: [counted(card.size, "article"), when(timeOf(card.first_published))],
    to: { story, development: card },
  }));
  const fresh = {
    title: "A new development",
    facts: ["This is news of its own"],
    to: { story, development: null },
  };
  return { heading: hasMore ? "The largest. Search for any other." : "", choices: [fresh, ...choices] };
}

// A search titles a card by an article that it finds, the `hit`. That may be a stray, and no name to choose by.
async function underOwnTitles(collection, level, found, signal) {
  const hits = new Map(found.map(({ id, title }) => [id, title]));
  const ids = [...hits.keys()].slice(0, OFFERED);
  const cards = await collection.cards(level, ids, {}, signal);
  return ids
    .flatMap((id) => cards.get(id) ?? [])
    .map((card) => ({ card, hit: hits.get(card.id) !== card.title && hits.get(card.id) }));
}
