import { comparePair } from "./compare.js";
import { byId, counted, element, pagedList } from "./dom.js";

const LEAD_CHARS = 220;
const HEADLINE_CHARS = 140;

/** The summary with its search box, and the stories that match. */
export function storyList(stories, ...actions) {
  const members = stories.flatMap((story) => story.members);
  const copies = members.filter((member) => member.original).length;
  const list = element("div.stories");
  function show(query) {
    const words = query.toLowerCase().split(/\s+/);
    const matches = ({ title, text, name }) => {
      const whole = `${name} ${title} ${text}`.toLowerCase();
      return words.every((word) => whole.includes(word));
    };
    const found = query ? stories.filter((story) => story.members.some(matches)) : stories;
    list.replaceChildren(...pagedList("ul.stories", found, storyCard, 50));
    if (query && !found.length) list.append(element("p.quiet", "No story has those words."));
  }
  show("");
  const search = element("input", {
    type: "search",
    placeholder: "Find a story",
    "aria-label": "Find a story",
    oninput: ({ target }) => show(target.value.trim()),
  });
  const heading = `${counted(stories.length, "story", "stories")} in ${counted(members.length, "article")}`;
  const summary = element(
    "div.summary",
    element("h3", heading, copies && element("span.quiet", ` with ${counted(copies, "copy", "copies")}`)),
    element("div.actions", search, actions),
  );
  return [summary, list];
}

function storyCard({ members: [first, ...others] }) {
  return element(
    others.length ? "li.card.story" : "li.card.story.single",
    element("span.size", { title: counted(others.length + 1, "article") }, String(others.length + 1)),
    element(
      "div",
      element("h4", { dir: "auto" }, headline(first)),
      first.title && element("p.lead", { dir: "auto" }, shortened(first.text, LEAD_CHARS)),
      about(first),
      pagedList("ul.members", others, (member) => memberRow(member, first), 4),
    ),
  );
}

function memberRow(member, first) {
  function explain() {
    location.hash = "compare";
    addEventListener("hashchange", () => byId("title-a").focus(), { once: true });
    byId("compare-model").value = byId("stories-model").value;
    comparePair({ a: member.original ?? first, b: member });
  }
  const { original } = member;
  const relation = original ? `copy of ${shortened(original.name, 40)}` : "same event";
  return element(
    "li",
    element("div", element("p", { dir: "auto" }, headline(member)), about(member, relation)),
    element("button.small", { onclick: explain, "aria-label": `Compare: ${headline(member)}` }, "Compare"),
  );
}

function about({ name, source, published }, relation) {
  const facts = [name, source, published].filter(Boolean).map((fact) => shortened(String(fact), 80));
  return element("p.about", relation && element("span.badge", relation), facts.join(" · "));
}

const headline = ({ title, text }) => shortened(title || text, HEADLINE_CHARS);

function shortened(text, most) {
  return text.length <= most ? text : `${text.slice(0, most).replace(/\s+\S{0,20}$/, "")}…`;
}
