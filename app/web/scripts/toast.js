import { button, byId, element, fill } from "./dom.js";

/** Says what was just done. It stays until it is dismissed or replaced, so that Undo is never a race. */
export function toast(message, ...actions) {
  fill(byId("toast"), element("p", message), actions, button("Dismiss", clearToast, ".small"));
}

export const clearToast = () => fill(byId("toast"));
