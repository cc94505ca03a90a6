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

  /** `work(signal)` may give the text of the status line. */
  async run(waiting, work) {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    this.status.textContent = waiting;
    this.busy?.setAttribute("aria-busy", true);
    try {
      const summary = await work(signal);
      if (!signal.aborted) this.#rest(summary);
    } catch (error) {
      if (signal.aborted) return;
      this.#rest();
      const mayPass = !error.isInputs && !/^(unknown|invalid)_/.test(error.code);
      const again = mayPass && button("Try again", () => this.run(waiting, work), ".small");
      fill(this.error, element("p", sentence(error.message)), again).hidden = false;
      this.error.scrollIntoView({ block: "nearest" });
    }
  }

  stop(summary) {
    this.#controller?.abort();
    this.#rest(summary);
  }

  #rest(summary = "") {
    this.status.textContent = summary;
    this.error.hidden = true;
    this.busy?.setAttribute("aria-busy", false);
  }
}

/** A fault that only other input mends. */
export const inputError = (message) => Object.assign(new Error(message), { isInputs: true });
