// The names that the API reads, in its order, then some that only files use; compared by `columnKey`.
export const COLUMNS = {
  title: ["title", "headline", "articletitle", "heading"],
  text: [
    "text",
    "body",
    "content",
    "maintext",
    "contenttext",
    "contenthtml",
    "description",
    "summary",
    "article",
    "articletext",
    "fulltext",
    "bodytext",
    "shortdescription",
    "abstract",
  ],
  id: ["id", "guid", "url", "link", "articleid"],
  published: [
    "published",
    "publishedat",
    "datepublished",
    "datepublish",
    "date",
    "pubdate",
    "publishdate",
    "publisheddate",
    "publicationdate",
    "publishedon",
    "timestamp",
    "datetime",
    "createdat",
    "updated",
  ],
  source: ["source", "publisher"],
};

const KNOWN = new Set(Object.values(COLUMNS).flat());

export const columnKey = (name) => name.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
export const knownColumns = (names) => names.filter((name) => KNOWN.has(columnKey(name))).length;
