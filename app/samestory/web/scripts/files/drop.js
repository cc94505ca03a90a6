import { button, element } from "../dom.js";

/** Anywhere on the page, since a near miss would make the browser leave for the file. */
export function takeDroppedFiles(take) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}

export function dropzone(take, note, ...actions) {
  const input = element("input", { type: "file", hidden: "" });
  input.onchange = () => {
    if (input.files.length) take([...input.files]);
    input.value = ""; // so that the same file can be chosen again after it is mended
  };
  return element(
    "div.dropzone",
    element(
      "div",
      element("p", element("strong", "Drop a file of articles here")),
      element("p.quiet", `JSON, JSON Lines, CSV, Excel, RSS or Atom, gzipped or not. ${note}`),
    ),
    element(
      "div.actions",
      button("Choose a file", () => input.click(), ".primary"),
      actions,
    ),
    input,
  );
}
