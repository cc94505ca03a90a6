import { button, byId, element, fill } from "./dom.js";
import { sentence } from "./words.js";

/** Says what was just done. It stays until it is dismissed or replaced, so that Undo is never a race. */
export function toast(message, ...actions) {
  fill(byId("toast"), element("p", message), actions, button("Dismiss", clearToast, ".small"));
  // What had the focus may have gone with what was done.
  if (document.activeElement === document.body || document.activeElement.disabled)
    byId("toast").querySelector("button").focus({ preventScroll: true });
}

export const toastFailure = (error) => toast(sentence(`that failed: ${error.message}`));

export const clearToast = () => fill(byId("toast"));
