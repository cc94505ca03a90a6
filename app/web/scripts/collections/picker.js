import { button, element, field, fill, openDialog } from "../dom.js";
import { storyFacts } from "../stories/list.js";
import { Task } from "../task.js";
import { counted } from "../words.js";

const OFFERED = 12;
const KEYWORDS = 3;
const TYPING_MILLISECONDS = 250;

/** Asks for a story other than `from`. Gives `{card, note}`, or null. */
export function pickStory(collection, title, from, signature) {
  return new Promise((answer) => {
    let [timer, choice] = [0, null];
    const list = element("ul.choices", { "aria-label": "Stories to choose from" });
    const task = new Task(list);
    const note = element("input", { maxlength: 2000, dir: "auto" });
    const oninput = () => {
      clearTimeout(timer);
      list.ariaBusy = true;
      timer = setTimeout(find, TYPING_MILLISECONDS);
    };
    const label = "Search for the story";
    const search = element("input", {
      type: "search",
      "aria-label": label,
      placeholder: label,
      dir: "auto",
      autofocus: "",
      oninput,
    });
    const dialog = openDialog(
      ".picker",
      title,
      element("div.fields", signature, field("Note (optional)", note)),
      search,
      task.status,
      task.error,
      list,
    );
    dialog.addEventListener("close", () => (task.stop(), answer(choice)));
    find();

    function find() {
      const q = search.value.trim();
      task.run("Searching…", async (signal) => {
        const cards = q ? await largest(q, signal) : await related(signal);
        const others = [...new Map(cards.map((card) => [card.id, card])).values()].filter(
          ({ id }) => id !== from.id,
        );
        fill(list, others.slice(0, OFFERED).map(option));
        if (!others.length) return "No other story was found.";
        return q ? "Stories with those words:" : "Stories with its keywords, then the latest:";
      });
    }

    async function largest(q, signal) {
      return (await collection.stories({ q, sort: "size", limit: OFFERED + 1 }, signal)).items;
    }

    // From all of the story's keywords to any of them.
    async function related(signal) {
      const words = from.keywords.slice(0, KEYWORDS);
      const searches = words.length ? [words.join(" "), words.slice(0, 2).join(" "), words.join(" OR ")] : [];
      const latest = collection
        .stories({ sort: "latest", limit: OFFERED + 1 }, signal)
        .then(({ items }) => items);
      return (await Promise.all([...searches.map((q) => largest(q, signal)), latest])).flat();
    }

    function option(card) {
      const facts = [counted(card.size, "article"), ...storyFacts(card)].join(" · ");
      const content = [element("span.title", { dir: "auto" }, card.title), element("span.about", facts)];
      return element(
        "li",
        button(content, () => ((choice = { card, note: note.value.trim() }), dialog.close())),
      );
    }
  });
}
