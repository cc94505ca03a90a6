// The server reads every file, so the page takes just what the command line takes.

import { queryString } from "../address.js";
import { post } from "../api.js";
import { FEED } from "../examples.js";
import { inputError } from "../task.js";

const FIELDS = [
  "id",
  "guid",
  "title",
  "text",
  "published",
  "updated",
  "url",
  "source",
  "language",
  "metadata",
];

export const sampleFile = () => new File([JSON.stringify(FEED)], "fictional-feed.json");

export function onlyFile(files) {
  if (files.length > 1) throw inputError("drop one file at a time");
  return files[0];
}

/** The reply of `POST /files`. `choices` are its parameters. With `onRows(count)`, a long file is read in parts. */
export async function readFile(file, choices, signal, onRows) {
  const parts = [];
  for (let start = onRows ? 0 : null; !parts.length || start !== null; start = parts.at(-1).next_start) {
    if (start) onRows(start);
    const route = `files${queryString({ name: file.name, ...choices, start, any_header: true })}`;
    parts.push(await post(route, file, { signal, parse: withExactNumbers }).catch(inPageTerms));
  }
  const all = (name) => parts.flatMap((part) => part[name]);
  const reading = {
    ...parts.at(-1),
    articles: all("articles"),
    errors: all("errors"),
    warnings: all("warnings"),
  };
  if (!reading.articles.length && !reading.errors.length)
    throw inputError(`there are no articles in ${file.name}`);
  return reading;
}

/** Without the row that it came from. */
export const asRecord = (article) =>
  Object.fromEntries(FIELDS.filter((name) => article[name]).map((name) => [name, article[name]]));

function inPageTerms(error) {
  if (error.code === "ambiguous_date")
    throw inputError(`${error.message.split("; ")[0]}; choose the order of dates below`);
  if (error.code === "too_many_articles") error.message += ", and so does a collection";
  throw Object.assign(error, {
    isInputs: Boolean(error.code) && !/^(unauthorized|overloaded)$/.test(error.code),
  });
}

// A row's 19-digit id must come back in the download as it was.
function withExactNumbers(text) {
  const isRounded = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  return JSON.parse(text, (_, value, context) =>
    isRounded(value) && JSON.rawJSON ? JSON.rawJSON(context.source) : value,
  );
}
