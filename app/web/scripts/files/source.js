import { linkTo } from "../address.js";
import { fold } from "../compare/highlight.js";
import { element } from "../dom.js";
import { inputError } from "../task.js";
import { headline, timeOf } from "../words.js";

/** A grouped file, answering a board as a collection would. */
export function fileSource({ stories, scoring }, key) {
  const all = new Map(stories.map((members) => [members[0].story, { card: cardOf(members), members }]));
  const folded = new Map();
  function isWanted({ q = "", source = "" }) {
    const words = fold(q)
      .split(/[\s"]+/)
      .filter(Boolean);
    return (member) => {
      if (source && member.source?.toLowerCase() !== source.trim().toLowerCase()) return false;
      if (words.length && !folded.has(member))
        folded.set(member, fold(`${member.name} ${member.title} ${member.text}`));
      return words.every((word) => folded.get(member).includes(word));
    };
  }
  return {
    async stories({ sort, min_size: least = 0, limit, cursor = 0, ...asked }) {
      const test = isWanted(asked);
      const found = [...all.values()].filter(({ members }) => members.length >= least && members.some(test));
      const value = ({ card }) => (sort === "latest" ? timeOf(card.last_published ?? "") || 0 : card[sort]);
      found.sort((one, other) => value(other) - value(one));
      const end = cursor + limit;
      return {
        items: found.slice(cursor, end).map(({ card }) => card),
        next_cursor: end < found.length ? end : null,
      };
    },
    async story(id) {
      if (!all.has(id)) throw inputError("this file has no such story, as it is grouped now");
      return all.get(id);
    },
    matching: async (id, asked) => all.get(id)?.members.filter(isWanted(asked)) ?? [],
    whyNoStories: async () => element("p", "No story has all of that."),
    link: (query) => linkTo(["stories"], { ...query, file: key }),
    scoring: () => scoring,
  };
}

function cardOf(members) {
  const dates = members.map(({ published }) => published).filter(Boolean);
  dates.sort((one, other) => timeOf(one) - timeOf(other));
  return {
    id: members[0].story,
    title: headline(members[0]),
    size: members.length,
    sources: new Set(members.map(({ source }) => source?.toLowerCase()).filter(Boolean)).size,
    originals: members.filter(({ copy_of }) => copy_of === null).length,
    first_published: dates[0],
    last_published: dates.at(-1),
    languages: [],
  };
}
