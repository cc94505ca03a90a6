const MOST_ARTICLES_KEPT = 5000;

/**
 * The stories that were read last, each as `{card, members, developments}`. A story's card is always asked for,
 * and the rest only if that has changed. `developments` has the cards that were needed so far, by id.
 */
export class Stories {
  #kept = new Map();

  constructor(collection) {
    this.collection = collection;
  }

  async read(id, signal) {
    // The card first, so that its revision is never newer than the articles that the editor sees.
    const card = await this.collection.get(["stories", id], {}, signal);
    const known = this.#kept.get(card.id);
    if (JSON.stringify(card) === JSON.stringify(known?.card)) return this.#keep(known);
    const members = await this.collection.getAll(["articles"], { story: card.id }, signal);
    return this.#keep({ card, members, developments: new Map([[card.latest.id, card.latest]]) });
  }

  #keep(story) {
    this.#kept.delete(story.card.id);
    let total = [...this.#kept.values()].reduce((sum, { members }) => sum + members.length, 0);
    for (const [id, { members }] of this.#kept) {
      if (total <= MOST_ARTICLES_KEPT) break;
      this.#kept.delete(id);
      total -= members.length;
    }
    this.#kept.set(story.card.id, story);
    return story;
  }
}
