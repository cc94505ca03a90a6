import { button, element, fill } from "./dom.js";
import { sentence } from "./words.js";

/** Work with a status line and an error. A newer run replaces one that is still waiting. */
export class Task {
  status = element("p.quiet.status", { role: "status" });
  error = element("div.notice.error.spread", { role: "alert", hidden: "" });
  #controller = null;

  /** `busy` is dimmed meanwhile. A failure leaves whatever it showed. */
  constructor(busy = null) {
    this.busy = busy;
  }

  /** `work(signal)` may give the text of the status line. If `waiting` is null, nothing shows until it ends. */
  async run(waiting, work) {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    if (waiting !== null) this.#show(waiting, null, true);
    try {
      const summary = await work(signal);
      if (!signal.aborted) this.#show(summary);
    } catch (error) {
      if (signal.aborted) return;
      const mayPass = !error.isInputs && !/^(unknown|invalid)_/.test(error.code);
      const again = mayPass && button("Try again", () => this.run(waiting ?? "", work), ".small");
      this.#show("", sentence(error.message), false, again);
      if (waiting !== null) this.error.scrollIntoView({ block: "nearest" });
    }
  }

  stop(summary) {
    this.#controller?.abort();
    this.#show(summary);
  }

  // What is said already is left alone, or a screen reader would say it again.
  #show(status = "", fault = null, isBusy = false, remedy = null) {
    if (this.status.textContent !== status) this.status.textContent = status;
    if (fault && (this.error.hidden || this.error.firstChild.textContent !== fault))
      fill(this.error, element("p", fault), remedy);
    this.error.hidden = !fault;
    this.busy?.setAttribute("aria-busy", isBusy);
  }
}

/** A fault that only other input mends. */
export const inputError = (message) => Object.assign(new Error(message), { isInputs: true });
