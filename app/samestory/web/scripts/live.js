import { Task } from "./task.js";

/**
 * A view's reading of a collection, which the collection's feed repeats after every change. A reading that
 * fails says so in its own view, and is tried again with the next change. A file has no feed.
 */
export class Live {
  #task;
  #read = null;
  #turn = Promise.resolve();
  #queued = null; // the stories of a refresh that waits for its turn
  #seen = null; // the feed's counters at the last reading that worked

  constructor(feed, busy) {
    this.feed = feed;
    this.#task = new Task(busy);
    this.status = this.#task.status;
    this.error = this.#task.error;
  }

  /**
   * `read(signal, change)` reads and shows, and may give a status line. `change` is null if there is nothing
   * to build on. Otherwise it has the `stories` that gained articles, and `isOwn` after this tab's own write.
   */
  start(read, waiting = "") {
    this.#read = read;
    this.#seen = this.#queued = null;
    this.feed?.readers.add(this);
    return (this.#turn = this.#run(waiting, new Set()));
  }

  /** For a view that goes out of sight. */
  pause() {
    this.feed?.readers.delete(this);
  }

  resume() {
    if (!this.#read || !this.feed || this.feed.readers.has(this)) return;
    this.feed.readers.add(this);
    this.refresh();
  }

  settled() {
    return this.#turn;
  }

  stop() {
    this.pause();
    this.#task.stop();
    this.#read = this.#queued = null;
  }

  /** After the reading that is under way, so that an older answer never covers a newer one. */
  refresh(stories = []) {
    if (!this.#read) return this.#turn;
    if (!this.#queued) {
      const queued = (this.#queued = new Set());
      this.#turn = this.#turn.then(() => {
        if (queued !== this.#queued) return;
        this.#queued = null;
        return this.#run(null, queued);
      });
    }
    for (const story of stories) this.#queued.add(story);
    return this.#turn;
  }

  #run(waiting, stories) {
    const read = this.#read;
    return this.#task.run(waiting, async (signal) => {
      const [{ era, ownWrites } = {}, seen] = [this.feed, this.#seen];
      const change = seen && seen.era === era ? { stories, isOwn: seen.ownWrites !== ownWrites } : null;
      try {
        const summary = await read(signal, change);
        if (!signal.aborted) this.#seen = { era, ownWrites };
        return summary;
      } catch (error) {
        if (error.code !== "unknown_collection") throw error;
        this.feed.catchUp(); // it says so once, for all the views; a round may be waiting for this reading
      }
    });
  }
}
