import { byId } from "./dom.js";

/** A view's status line, error and result. A newer run replaces one that is still waiting. */
export class Panel {
  #controller = null;

  constructor(view) {
    this.status = byId(`${view}-status`);
    this.error = byId(`${view}-error`);
    this.result = byId(`${view}-result`);
  }

  /** `work(signal)` gives `{nodes, summary}`. */
  async run(waiting, work) {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    this.#show(waiting, "", true);
    try {
      const { nodes, summary } = await work(signal);
      if (signal.aborted) return;
      this.result.replaceChildren(...nodes.filter(Boolean));
      this.result.hidden = false;
      this.result.classList.remove("stale");
      this.#show(summary, "", false);
      this.#reveal(this.result);
    } catch (error) {
      if (signal.aborted) return;
      this.result.hidden = true;
      this.#show("", sentence(error.message), false);
      this.#reveal(this.error);
    }
  }

  /** The input changed, so whatever is shown or awaited no longer answers it. */
  markStale(hint) {
    this.#controller?.abort();
    this.result.classList.add("stale");
    this.#show(this.result.hidden ? "" : hint, "", false);
  }

  #show(status, error, isBusy) {
    if (this.status.textContent !== status) this.status.textContent = status;
    this.error.textContent = error;
    this.error.hidden = !error;
    this.result.setAttribute("aria-busy", isBusy);
  }

  // On a phone the answer would otherwise arrive below the fold, unseen.
  #reveal(node) {
    if (node.getBoundingClientRect().top > 0.8 * innerHeight) node.scrollIntoView();
  }
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}
