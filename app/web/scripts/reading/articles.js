import { COLUMNS, columnKey } from "./columns.js";
import { delimitedRecords } from "./delimited.js";
import { feedRecords } from "./feeds.js";
import { jsonRecords } from "./json.js";
import { textOf } from "./text.js";

const MARKUP = /<\/[a-z][a-z0-9]*>|<br\s*\/?>|&(?:[a-z]+|#\d+);/i;

/** The file's articles, and the place and cause of each record that is not one. */
export async function readArticles(file) {
  const text = await textOf(file);
  const read = /^\s*</.test(text)
    ? feedRecords
    : /^\s*(\{|\[\s*[[\]{"])/.test(text)
      ? jsonRecords
      : delimitedRecords;
  const records = text.trim() ? read(text) : [];
  if (!records.length) throw new Error("there are no articles in this file");
  return {
    articles: records.filter(({ cause }) => !cause).map(article),
    faults: records.filter(({ cause }) => cause),
  };
}

/** `sent` goes to the server as the file had it; `title` and `text` are for showing. */
function article({ place, fields }) {
  const cells = new Map(Object.entries(fields).map(([name, value]) => [columnKey(name), value]));
  const candidates = (role) => COLUMNS[role].map((name) => flattened(cells.get(name))).filter(Boolean);
  const [title, text] = ["title", "text"].map((role) => candidates(role).find((raw) => readable(raw)));
  const [published] = candidates("published");
  return {
    place,
    fields,
    sent: { title, text, published },
    title: readable(title ?? ""),
    text: readable(text ?? ""),
    published,
    name: candidates("id")[0] ?? place,
    source: candidates("source")[0],
  };
}

function flattened(value) {
  if (Array.isArray(value)) return value.map(flattened).join("\n").trim();
  if (value && typeof value === "object") return flattened(value.value || value.content || value.name);
  return String(value ?? "").trim();
}

// Feeds carry HTML. Its tags are cut out as text, so nothing that it names is ever loaded or run.
function readable(raw) {
  if (!MARKUP.test(raw)) return raw;
  const bare = raw
    .replace(/<(script|style)\b[^]*?(<\/\1>|$)/gi, "")
    .replace(/<\/(p|div|li|h\d)>|<br\s*\/?>/gi, "\n")
    .replace(/<[a-z/!][^<>]*>/gi, "")
    .replaceAll("<", "&lt;");
  return (
    bare.includes("&") ? new DOMParser().parseFromString(bare, "text/html").body.textContent : bare
  ).trim();
}
