// Downloads of what a list shows.

import { downloadButtons } from "../files/download.js";
import { toast, toastFailure } from "../toast.js";
import { counted } from "../words.js";

const COLUMNS =
  "id story development repeats relation copy_of title source published url language text".split(" ");
const MOST_ASKED_SINGLY = 30;

export function exportButton(name, fetchRows) {
  async function rows() {
    toast("Fetching what the list shows…");
    try {
      const all = await fetchRows();
      toast(all.length ? `The download has ${counted(all.length, "row")}.` : "The list is empty.");
      return all.length && all;
    } catch (error) {
      return toastFailure(error);
    }
  }
  return downloadButtons(name, rows, ["csv"], ".small")[0];
}

/** The articles that the listed stories count. After a search, `found` tells which of them it finds. */
export async function listedArticles(collection, asked) {
  const { q, source, language, since, until, min_size: least } = asked;
  const articles = (filters) => collection.getAll(["articles"], { since, until, ...filters });
  const isSearch = q || source || language;
  const stories = (isSearch || least) && (await collection.getAll(["stories"], asked)).map(({ id }) => id);
  const found = isSearch && new Set((await articles({ q, source, language })).map(({ id }) => id));
  return (stories ? await membersOf(stories, articles) : await articles({})).map((article) => ({
    ...Object.fromEntries(COLUMNS.map((name) => [name, article[name]])),
    ...(found && { found: found.has(article.id) }),
  }));
}

async function membersOf(stories, articles) {
  const all =
    stories.length > MOST_ASKED_SINGLY
      ? await articles({})
      : (await Promise.all(stories.map((story) => articles({ story })))).flat();
  const byStory = Map.groupBy(all, ({ story }) => story);
  return stories.flatMap((story) => byStory.get(story) ?? []);
}

export async function listedDevelopments(collection, asked) {
  const cards = await collection.getAll(["developments"], asked);
  return cards.map(({ id, story, title, lead, adds, first_published, size, sources }) => ({
    development: id,
    story,
    title,
    adds: adds.join(", "),
    first_published,
    articles: size,
    sources,
    lead: lead.id,
    source: lead.source,
    url: lead.url,
  }));
}
