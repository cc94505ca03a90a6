import { linkTo } from "../address.js";
import { get, getAll, request } from "../api.js";
import { element } from "../dom.js";
import { wanted } from "../stories/filters.js";
import { isoDay, timeOf, when } from "../words.js";

/** A collection on the server. It is also the source of a board. */
export class Collection {
  info = null;

  constructor(name) {
    this.name = name;
  }

  link(query, tab) {
    return linkTo(["collections", this.name, tab].filter(Boolean), query);
  }

  get(path, query, signal) {
    return get(this.#route(path), query, { signal });
  }

  send(method, path, body, options) {
    return request(method, this.#route(path), { body, ...options });
  }

  async load(signal) {
    return (this.info = await this.get([], {}, signal));
  }

  async configure(settings, signal) {
    this.info = await this.send("PUT", [], settings, { signal });
  }

  stories(asked, signal) {
    return this.get(["stories"], asked, signal);
  }

  async story(id, signal) {
    const [card, members] = await Promise.all([
      this.get(["stories", id], {}, signal),
      this.articles({ story: id }, signal),
    ]);
    return { card, members };
  }

  async matching(story, { q, source, language, since, until, limit }, signal) {
    return (await this.get(["articles"], { story, q, source, language, since, until, limit }, signal)).items;
  }

  async whyNoStories(query, signal) {
    const [latest] = (await this.stories({ sort: "latest", limit: 1 }, signal)).items;
    if (!latest) {
      const add = element("a", { href: this.link({}, "add") }, "Add a file");
      return element(
        "p",
        "There are no articles yet. ",
        add,
        ", or post some. They appear here as they arrive.",
      );
    }
    const [time, { since }] = [timeOf(latest.last_published), wanted(query)];
    if (!since || time >= Date.parse(since)) {
      return element(
        "p",
        "No story has all of that. ",
        element("a", { href: this.link() }, "Clear the filters"),
      );
    }
    const day = element(
      "a",
      { href: this.link({ ...query, range: "days", from: isoDay(time), to: isoDay(time) }) },
      "Show that day",
    );
    return element("p", `Nothing is that recent. The newest article is of ${when(time)}. `, day);
  }

  scoring() {
    const { model, method, threshold_in_force: threshold } = this.info;
    return { model, method, threshold };
  }

  articles(asked, signal) {
    return getAll(this.#route(["articles"]), asked, signal);
  }

  #route(path) {
    return ["collections", this.name, ...path].map(encodeURIComponent).join("/");
  }
}
