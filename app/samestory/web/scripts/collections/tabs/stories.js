import { RANGES } from "../../stories/filters.js";
import { SORTS, STORIES } from "../../stories/listing.js";
import { listedArticles } from "../export.js";
import { boardTab } from "./board.js";

export function storiesTab(collection) {
  const listing = { ...STORIES, sorts: { ...SORTS, rising: "Rising" }, ranges: RANGES };
  return boardTab(collection, "", listing, (asked) => listedArticles(collection, asked));
}
