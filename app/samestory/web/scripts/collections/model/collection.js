import { linkTo, queryString } from "../../address.js";
import { get, getAll, request, urlOf } from "../../api.js";
import { Search } from "../../stories/search.js";
import { inputError } from "../../task.js";
import { Editor } from "./editor.js";
import { Feed } from "./feed.js";
import { Stories } from "./stories.js";

const IDS_AT_ONCE = 50;

/** The page's one model of a collection on the server. Views read through it, with a `Live` on its `feed`. */
export class Collection {
  feed = new Feed((...asked) => this.get(...asked));
  editor = new Editor(this);
  #stories = new Stories(this);

  constructor(name) {
    this.name = name;
  }

  /** `PUT` alone would change the settings of one that exists. */
  static async create(name, settings, signal) {
    const collection = new Collection(name);
    if (await collection.find([], signal)) throw inputError(`there is a collection named ${name} already`);
    await collection.send("PUT", [], settings, { signal });
  }

  get info() {
    return this.feed.info;
  }

  link(query, tab) {
    return linkTo(["collections", this.name, tab].filter(Boolean), query);
  }

  urlOf(path) {
    return urlOf(this.#route(path));
  }

  get(path, query, signal) {
    return get(this.#route(path), query, { signal });
  }

  getAll(path, query, signal) {
    return getAll(this.#route(path), query, signal);
  }

  /** Null if the collection has no such thing. */
  find(path, signal) {
    return this.get(path, {}, signal).catch((error) => {
      if (!error.code?.startsWith("unknown_")) throw error;
      return null;
    });
  }

  /** Prefer `write`, after which the views are true. */
  send(method, path, body, { query = {}, ...options } = {}) {
    return request(method, this.#route(path) + queryString(query), { body, ...options });
  }

  /** Whether it is done or refused, the views then show what is stored. It must be safe to send twice. */
  async write(method, path, body, options) {
    try {
      return await this.send(method, path, body, { isPatient: true, ...options });
    } finally {
      await this.feed.afterOwnWrite();
    }
  }

  /** What is gone already counts as deleted, since the first reply may have been lost. */
  remove(path, query) {
    return this.send("DELETE", path, undefined, { query, isPatient: true }).catch((error) => {
      if (!error.code?.startsWith("unknown_")) throw error;
    });
  }

  /** Throws unless this is still the collection that the feed's `era` was of. */
  async requireSame(era) {
    await this.feed.catchUp();
    if (this.feed.fault) throw this.feed.fault;
    if (era !== this.feed.era)
      throw inputError("nothing was done, since the collection was made again meanwhile");
  }

  /** A page of `stories` or `developments`. */
  page(level, asked, signal) {
    return this.get([level], asked, signal);
  }

  /** Those of the ids that `asked` finds, by id. */
  async cards(level, ids, asked, signal) {
    const cards = new Map();
    for (let start = 0; start < ids.length; start += IDS_AT_ONCE) {
      const some = ids.slice(start, start + IDS_AT_ONCE).join();
      const { items } = await this.page(level, { ...asked, sort: "", ids: some, limit: IDS_AT_ONCE }, signal);
      for (const card of items) cards.set(card.id, card);
    }
    return cards;
  }

  /** The very same object for as long as the story is unchanged. */
  story(id, signal) {
    return this.#stories.read(id, signal);
  }

  async matching({ story, development, q, source, language, since, until, time, limit }, signal) {
    const asked = { story, development, q, source, language, since, until, time, limit };
    return (await this.get(["articles"], asked, signal)).items;
  }

  search(q) {
    return new Search(q);
  }

  scoring() {
    const { model, method, threshold_in_force: threshold } = this.info;
    return { model, method, threshold };
  }

  #route(path) {
    return ["collections", this.name, ...path].map(encodeURIComponent).join("/");
  }
}
