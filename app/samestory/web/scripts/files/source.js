import { fold } from "../compare/highlight.js";
import { Search } from "../stories/search.js";
import { inputError } from "../task.js";
import { headline, timeOf } from "../words.js";

/** A grouped file, answering a board as a collection would. */
export function fileSource({ stories, titles, scoring }) {
  const all = new Map(
    stories.map((members) => [
      members[0].story,
      { card: cardOf(members, titles), members, developments: new Map() },
    ]),
  );
  const developments = Map.groupBy(stories.flat(), ({ development }) => development);
  const folded = new Map();

  function isWanted({ q = "", source = "" }) {
    const words = fold(q)
      .split(/[\s"*]+/)
      .filter(Boolean);
    const part = source.slice(1, -1).toLowerCase();
    return (member) => {
      if (part && !member.source?.toLowerCase().includes(part)) return false;
      if (words.length && !folded.has(member))
        folded.set(member, fold(`${member.name} ${member.title} ${member.text}`));
      return words.every((word) => folded.get(member).includes(word));
    };
  }

  function listed({ min_size: least = 0, ...asked }) {
    const test = isWanted(asked);
    return [...all.values()].filter(({ members }) => members.length >= least && members.some(test));
  }

  function developmentCard(id) {
    const members = developments.get(id).toSorted((one, other) => one.turn - other.turn);
    const originals = members.filter(({ copy_of }) => copy_of === null);
    const lead = originals.find(({ title }) => title === titles?.developments.get(id)) ?? members[0];
    return { id, lead, adds: [] };
  }

  return {
    listed,
    isWanted,
    async page(_, { sort, limit, cursor = 0, ...asked }) {
      const value = ({ card }) => (sort === "latest" ? timeOf(card.last_published ?? "") || 0 : card[sort]);
      const found = listed(asked).sort((one, other) => value(other) - value(one));
      const end = cursor + limit;
      return {
        items: found.slice(cursor, end).map(({ card }) => card),
        next_cursor: end < found.length ? end : null,
      };
    },
    cards: async (_, ids) => new Map(ids.map((id) => [id, developmentCard(id)])),
    async story(id) {
      if (!all.has(id)) throw inputError("this file has no such story, as it is grouped now");
      return all.get(id);
    },
    matching: async ({ story, ...asked }) => all.get(story)?.members.filter(isWanted(asked)) ?? [],
    search: (q) => new Search(q, true),
    scoring: () => scoring,
  };
}

// A file that an earlier release grouped has no `titles`.
function cardOf(members, titles) {
  const dates = members.map(({ published }) => published).filter(Boolean);
  dates.sort((one, other) => timeOf(one) - timeOf(other));
  return {
    id: members[0].story,
    title: titles?.stories.get(members[0].story) ?? headline(members[0]),
    size: members.length,
    developments: new Set(members.map(({ development }) => development)).size,
    sources: new Set(members.map(({ source }) => source?.toLowerCase()).filter(Boolean)).size,
    originals: members.filter(({ copy_of }) => copy_of === null).length,
    first_published: dates[0],
    last_published: dates.at(-1),
    languages: [],
  };
}
