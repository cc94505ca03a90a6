import { button, element, field } from "../dom.js";
import { browserMemory } from "../memory.js";
import { toast } from "../toast.js";
import { counted, headline, quoted, sentence } from "../words.js";
import { pickStory } from "./picker.js";

export function signatureField() {
  const oninput = ({ target }) => browserMemory.set("editor", target.value.trim());
  const input = element("input", {
    value: browserMemory.get("editor"),
    maxlength: 200,
    autocomplete: "name",
    oninput,
  });
  return field("Your name (optional)", input);
}

export const named = (articles) =>
  articles.length === 1 ? quoted(headline(articles[0])) : counted(articles.length, "article");

/** An editor's corrections. Each says what it did, offers to undo it, and gives whether it was made. */
export function editorOf(collection, onCorrected) {
  const signed = (note) => ({ by: browserMemory.get("editor") || null, note: note || null });
  const moves = (articles, story, note) =>
    collection.send("POST", ["moves"], { articles: articles.map(({ id }) => id), story, ...signed(note) });

  async function correct(send, done, storyOf) {
    try {
      const reply = await send();
      const undoing = reply.correction && button("Undo", () => editor.undo(reply.correction), ".small");
      toast(
        done,
        undoing,
        element("a", { href: collection.link({ story: storyOf(reply) }) }, "Open that story"),
      );
      await onCorrected();
      // What had the focus may have left with the articles.
      if (document.activeElement === document.body || document.activeElement.disabled) undoing?.focus();
      return true;
    } catch (error) {
      toast(sentence(`that failed: ${error.message}`));
      return false;
    }
  }

  const editor = {
    async move(articles, from) {
      const choice = await pickStory(collection, `Move ${named(articles)} to…`, from, signatureField());
      if (!choice) return false;
      const done = `Moved ${named(articles)} to ${quoted(choice.card.title)}.`;
      return correct(
        () => moves(articles, choice.card.id, choice.note),
        done,
        (reply) => reply.story,
      );
    },
    split: (articles) =>
      correct(
        () => moves(articles, null),
        `Split off ${named(articles)} as a new story.`,
        (reply) => reply.story,
      ),
    async merge(card) {
      const choice = await pickStory(collection, `Merge ${quoted(card.title)} into…`, card, signatureField());
      return Boolean(choice) && editor.mergeInto(card, choice.card, choice.note);
    },
    mergeInto(card, survivor, note) {
      const send = () =>
        collection.send("POST", ["stories", card.id, "merge"], { into: survivor.id, ...signed(note) });
      return correct(
        send,
        `Merged ${quoted(card.title)} into ${quoted(survivor.title)}.`,
        (reply) => reply.id,
      );
    },
    async undo(correction) {
      try {
        await collection.send("DELETE", ["corrections", correction]);
        toast("Undone. The articles are back where they were.");
        await onCorrected({ isUndo: true });
        if (document.activeElement === document.body) document.querySelector("#toast button")?.focus();
      } catch (error) {
        const isLate = error.code === "correction_superseded";
        toast(
          isLate
            ? "A later correction moved some of these articles. Undo that one first."
            : sentence(`that failed: ${error.message}`),
        );
      }
    },
  };
  return editor;
}
