import { post } from "./api.js";
import { byId } from "./dom.js";

/** Has the server read the file. Faults, remarks and columns are each `{line, cause}`, to be listed. */
export async function readFile(file, signal) {
  const order = byId("date-order");
  const query = new URLSearchParams({ name: file.name, ...(order.value && { day_first: order.value }) });
  const reply = await post(`files?${query}`, file, signal).catch((error) => {
    if (error.code !== "ambiguous_date") throw error;
    order.parentElement.hidden = false;
    throw new Error(`${error.message.split("; ")[0]}; choose the order of dates above`);
  });
  if (!reply.articles.length && !reply.errors.length) throw new Error("there are no articles in this file");
  const taken = Object.entries(reply.columns).map(([field, name]) => `${field}: “${name}”`);
  const ignored = reply.ignored_columns.map((name) => `“${name}”`).join(", ");
  return {
    articles: reply.articles.map(article),
    faults: reply.errors.map(({ line, error }) => ({ line, cause: error.detail })),
    remarks: reply.warnings.map(({ line, message }) => ({ line, cause: message })),
    columns: [...(ignored ? [`not read: ${ignored}`] : []), ...taken].map((cause) => ({ cause })),
  };
}

function article({ id, title, text, published, url, source, language, line, record }) {
  const sent = Object.entries({ title, text, published, url, source, language }).filter(([, value]) => value);
  const name = id ?? `line ${line}`;
  return { line, fields: record, sent: Object.fromEntries(sent), title, text, published, source, name };
}
