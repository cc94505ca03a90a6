import { post } from "./api.js";
import { commandCard, curlCommand, saveButton } from "./curl.js";
import { byId, counted, element, pagedList } from "./dom.js";
import { FEED } from "./examples.js";
import { readFile } from "./files.js";
import { Panel, sentence } from "./panel.js";
import { storyList } from "./story-list.js";

const panel = new Panel("stories");
let lastFile = null;

export function setUpStories() {
  const input = byId("file");
  byId("choose-file").onclick = () => input.click();
  byId("sample-feed").onclick = () => group(new File([JSON.stringify(FEED)], "the fictional feed"));
  byId("stories-model").onchange = byId("date-order").onchange = () => lastFile && group(lastFile);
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
  if (file !== lastFile) {
    byId("date-order").value = "";
    byId("date-order").parentElement.hidden = true;
  }
  lastFile = file;
  panel.run(`Grouping ${file.name}…`, async (signal) => {
    if (others.length) throw new Error("drop one file at a time");
    const { articles, faults, remarks, columns } = await readFile(file, signal);
    // Known by position, so that a file with missing or repeated ids works too.
    const request = {
      articles: articles.map(({ sent }, position) => ({ id: position, ...sent })),
      model: byId("stories-model").value || undefined,
    };
    const reply = await post("dedup", request, signal);
    const placed = ({ id }, cause) => ({ line: articles[id].line, cause });
    const unused = [...faults, ...reply.errors.map((item) => placed(item, item.error.detail))];
    const warnings = [...remarks, ...reply.warnings.map((item) => placed(item, item.message))];
    unused.sort((one, other) => one.line - other.line);
    const stories = reply.stories.map((story) => withArticles(story, articles));
    stories.sort((one, other) => other.members.length - one.members.length);
    const nodes = [
      notice(`${counted(unused.length, "record")} could not be used`, unused, true),
      ...storyList(
        stories,
        saveButton("Save as JSON Lines", "stories.jsonl", () => asJsonLines(stories)),
      ),
      notice("Which column was read for what", columns, !articles.length),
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

/** The story's articles, the representative first, each with the members that it copies and matched. */
function withArticles({ articles: ids, representative, copy_of: originals, links }, articles) {
  const order = [representative, ...ids.filter((id) => id !== representative)];
  const member = (id) => ({
    ...articles[id],
    position: Number(id),
    original: articles[originals[id]],
    match: articles[links[id]?.match],
    probability: links[id]?.probability ?? null,
  });
  return { members: order.map(member) };
}

/** In the file's order, with the fields that `samestory dedup` adds, under the same names. */
function asJsonLines(stories) {
  const used = new Set(stories.flatMap(({ members }) => members.flatMap(({ fields }) => Object.keys(fields))));
  const free = (name) => (used.has(name) ? free(`samestory_${name}`) : name);
  const lines = [];
  stories.forEach(({ members }, index) => {
    for (const [rank, { fields, original, match, probability, position }] of members.entries()) {
      const outcome = {
        story: String(index + 1),
        relation: rank ? (original ? "copy" : "same_event") : "new",
        representative: members[0].name,
        [free("copy_of")]: original?.name ?? null,
        [free("match")]: match?.name ?? null,
        [free("probability")]: probability,
      };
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
  const render = ({ line, cause }) => element("li", line ? sentence(`line ${line}: ${cause}`) : cause);
  const list = pagedList("ul", items, render, 5);
  return (
    items.length && element("details.notice", isOpen ? { open: "" } : {}, element("summary", title), list)
  );
}
