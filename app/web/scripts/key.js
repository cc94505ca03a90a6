import { byId } from "./dom.js";
import { tabMemory } from "./memory.js";

let key = tabMemory.get("key") ?? "";
let openQuestion = null;

export const currentKey = () => key;

/** Whether one was given. Requests that are refused together share one question. */
export function askForKey() {
  openQuestion ??= new Promise((answer) => {
    const dialog = byId("key-dialog");
    byId("key-refused").hidden = !key;
    byId("key").value = dialog.returnValue = "";
    dialog.onclose = () => {
      key = dialog.returnValue === "use" ? byId("key").value.trim() : "";
      tabMemory.set("key", key);
      openQuestion = null;
      if (key) document.dispatchEvent(new Event("keychange"));
      answer(Boolean(key));
    };
    dialog.showModal();
  });
  return openQuestion;
}
