import { pause } from "../../api.js";

const WAIT_SECONDS = 15; // settings, watches and lifted takedowns are not in the feed, and show after this long
const RETRY_SECONDS = 2;
const [LEAST_REST_SECONDS, MOST_REST_SECONDS] = [0.5, 5];

/**
 * Keeps a collection's `info` and all its `readers` true. Nothing else on the page decides when to read again.
 * It goes in rounds, one at a time: the changes since the last, then `info`, then each reader.
 */
export class Feed extends EventTarget {
  readers = new Set();
  info = null;
  fault = null; // of the last round
  era = 0; // rises when nothing that was read holds any more, as when the collection is made again
  ownWrites = 0;
  #cursor = null;
  #turn = Promise.resolve();
  #following = null;

  /** `get(path, query, signal)` asks the collection. The event `round` comes before each round's readers. */
  constructor(get) {
    super();
    this.get = get;
  }

  async follow() {
    this.stop();
    const { signal } = (this.#following = new AbortController());
    while (!signal.aborted) {
      const started = performance.now();
      await this.catchUp();
      if (this.fault?.code === "unauthorized") return; // or it would ask for the key for ever
      // A busy feed must not keep the server busy redrawing it.
      const rest = Math.min((4 * (performance.now() - started)) / 1000, MOST_REST_SECONDS);
      await pause(this.fault ? RETRY_SECONDS : Math.max(rest, LEAST_REST_SECONDS));
      if (!this.fault) await this.#waitForChange(signal).catch(() => {}); // the round finds the cause
    }
  }

  stop() {
    this.#following?.abort();
  }

  /** Resolves when every view in sight is as new as this call. It never fails, but may set `fault`. */
  catchUp() {
    return (this.#turn = this.#turn.then(() => this.#round()));
  }

  afterOwnWrite() {
    this.#turn = this.#turn.then(() => this.ownWrites++);
    return this.catchUp();
  }

  async #waitForChange(signal) {
    for (let cursor = null; cursor !== this.#cursor;) {
      cursor = this.#cursor;
      await this.get(["changes"], { cursor, wait: WAIT_SECONDS, limit: 1 }, signal);
    }
  }

  // The cursor comes first, so that no change falls between it and what is then read.
  async #round() {
    let stories;
    try {
      stories = await this.#advance();
      this.info = await this.get([], {});
      this.fault = null;
    } catch (error) {
      this.fault = error;
    }
    const readers = this.fault ? [] : [...this.readers];
    this.dispatchEvent(new Event("round"));
    await Promise.all(readers.map((reader) => reader.refresh(stories)));
  }

  async #advance() {
    const page = this.#cursor && (await this.#changes());
    if (!page) this.era++;
    const { next_cursor } = page && !page.more ? page : await this.get(["changes"], { cursor: "latest" });
    this.#cursor = next_cursor;
    return new Set(page?.items.map(({ kind, id, story }) => (kind === "story" ? id : story)));
  }

  #changes() {
    return this.get(["changes"], { cursor: this.#cursor, limit: 1000 }).catch((error) => {
      if (error.code !== "cursor_expired") throw error;
      return null;
    });
  }
}
