const PAGE_KEYS = ["items", "articles", "entries", "data", "results", "records", "rows"];
const ARTICLE_KEYS = ["text", "body", "content"];

/** A JSON document or JSON Lines, of records or of pages that hold them. */
export function jsonRecords(text) {
  try {
    return items(parse(text)).map((item, index) => record(item, `record ${index + 1}`));
  } catch (error) {
    if (!/^\{.*\}\s*$/m.test(text)) throw new Error(`this is not valid JSON (${error.message})`);
  }
  return text.split("\n").flatMap((line, index) => {
    const place = `line ${index + 1}`;
    try {
      return line.trim() ? items(parse(line)).map((item) => record(item, place)) : [];
    } catch {
      return [{ place, cause: "not valid JSON" }];
    }
  });
}

// A JavaScript number would round a long id, so it keeps its digits as a string.
function parse(text) {
  const isRounded = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  return JSON.parse(text, (_, value, context) => (isRounded(value) && context ? context.source : value));
}

function items(value) {
  if (Array.isArray(value)) return value.flatMap(items);
  const key = PAGE_KEYS.find((name) => Array.isArray(value?.[name]));
  return key && !ARTICLE_KEYS.some((name) => value[name]) ? items(value[key]) : [value];
}

function record(item, place) {
  if (typeof item === "string") return { place, fields: { text: item } };
  return item && typeof item === "object"
    ? { place, fields: item }
    : { place, cause: "not an object or a string" };
}
