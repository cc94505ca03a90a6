import { byId } from "./dom.js";
import { tabMemory } from "./memory.js";

let key = tabMemory.get("key") ?? "";
let openQuestion = null;

export const currentKey = () => key;

/** Whether one was given. Requests that are refused together share one question. */
export function askForKey(code) {
  openQuestion ??= new Promise((answer) => {
    const dialog = byId("key-dialog");
    const onlyReads = code === "read_only";
    byId("key-refused").hidden = !key || onlyReads;
    byId("key-reads").hidden = !onlyReads;
    byId("key").value = dialog.returnValue = "";
    dialog.onclose = () => {
      const given = dialog.returnValue === "use" ? byId("key").value.trim() : "";
      if (given || !onlyReads) key = given;
      tabMemory.set("key", key);
      openQuestion = null;
      if (given) document.dispatchEvent(new Event("keychange"));
      answer(Boolean(given));
    };
    dialog.showModal();
  });
  return openQuestion;
}
