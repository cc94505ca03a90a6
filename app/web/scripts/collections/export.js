import { downloadButtons } from "../files/download.js";
import { wanted } from "../stories/filters.js";
import { toast } from "../toast.js";
import { counted, sentence } from "../words.js";

const COLUMNS = "id story relation copy_of title source published url language text".split(" ");

/** Downloads the articles that the filters find. `query()` gives the address's. */
export function exportButton(collection, query) {
  async function rows() {
    const { q, since, until, source, language } = wanted(query());
    toast("Fetching the articles…");
    try {
      const articles = await collection.articles({ q, since, until, source, language });
      toast(`The search, time, source and language find ${counted(articles.length, "article")}.`);
      return (
        articles.length &&
        articles.map((each) => Object.fromEntries(COLUMNS.map((name) => [name, each[name]])))
      );
    } catch (error) {
      toast(sentence(`that failed: ${error.message}`));
      return null;
    }
  }
  return downloadButtons(collection.name, rows, ["csv"])[0];
}
