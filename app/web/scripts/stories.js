import { post } from "./api.js";
import { commandCard, curlCommand, saveButton } from "./curl.js";
import { byId, counted, element, pagedList } from "./dom.js";
import { FEED } from "./examples.js";
import { Panel, sentence } from "./panel.js";
import { readArticles } from "./reading/articles.js";
import { storyList } from "./story-list.js";

const panel = new Panel("stories");
let lastFile = null;

export function setUpStories() {
  const input = byId("file");
  byId("choose-file").onclick = () => input.click();
  byId("sample-feed").onclick = () => group(new File([JSON.stringify(FEED)], "the fictional feed"));
  byId("stories-model").onchange = () => lastFile && group(lastFile);
  input.onchange = () => {
    if (input.files.length) group(input.files[0]);
    input.value = ""; // so that the same file can be chosen again after it is mended
  };
  // Anywhere on the page, since a near miss would make the browser leave for the file.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      byId("dropzone").classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      location.hash = "stories";
      group(...event.dataTransfer.files);
    });
  }
}

function group(file, ...others) {
  lastFile = file;
  panel.run(`Grouping ${file.name}…`, async (signal) => {
    if (others.length) throw new Error("drop one file at a time");
    const { articles, faults } = await readArticles(file);
    // Known by position, so that a file with missing or repeated ids works too.
    const request = {
      articles: articles.map(({ sent }) => sent),
      model: byId("stories-model").value || undefined,
    };
    const reply = await post("dedup", request, signal);
    const placed = ({ id }, cause) => ({ place: articles[id].place, cause });
    const unused = [...faults, ...reply.errors.map((item) => placed(item, item.error.detail))];
    const warnings = reply.warnings.map((item) => placed(item, item.message));
    const stories = reply.stories.map((story) => withArticles(story, articles));
    stories.sort((one, other) => other.members.length - one.members.length);
    const nodes = [
      notice(`${counted(unused.length, "record")} could not be used`, unused, true),
      ...storyList(
        stories,
        saveButton("Save as JSON Lines", "stories.jsonl", () => asJsonLines(stories)),
      ),
      notice(counted(warnings.length, "warning"), warnings, false),
      commandCard(
        "The same with curl",
        [{ label: "the request", command: curlCommand("dedup", "request.json") }],
        " ",
        saveButton("Save request.json", "request.json", () => JSON.stringify(request)),
      ),
    ];
    return {
      nodes,
      summary: `Read ${counted(articles.length + faults.length, "record")} from ${file.name}.`,
    };
  });
}

/** The story's articles, the representative first, each with the earlier member that it copies. */
function withArticles({ articles: ids, representative, copies }, articles) {
  const order = [representative, ...ids.filter((id) => id !== representative)];
  const originals = new Map();
  for (const group of copies) {
    const original = group.includes(representative) ? representative : group[0];
    for (const id of group) if (id !== original) originals.set(id, articles[original]);
  }
  return {
    members: order.map((id) => ({ ...articles[id], position: Number(id), original: originals.get(id) })),
  };
}

/** In the file's order, with the fields that `samestory dedup` adds. */
function asJsonLines(stories) {
  const lines = [];
  stories.forEach(({ members }, index) => {
    for (const [rank, { fields, original, position }] of members.entries()) {
      const relation = rank ? (original ? "copy" : "same_event") : "new";
      const outcome = { story: String(index + 1), relation, representative: members[0].name };
      const own = Object.entries(fields).map(([name, value]) => [
        Object.hasOwn(outcome, name) ? `input_${name}` : name,
        value,
      ]);
      lines[position] = `${JSON.stringify({ ...Object.fromEntries(own), ...outcome })}\n`;
    }
  });
  return lines.join("");
}

function notice(title, items, isOpen) {
  const render = ({ place, cause }) => element("li", sentence(`${place}: ${cause}`));
  const list = pagedList("ul", items, render, 5);
  return (
    items.length && element("details.notice", isOpen ? { open: "" } : {}, element("summary", title), list)
  );
}
