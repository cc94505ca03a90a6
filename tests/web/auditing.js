// What axe finds, or null if a view was being read meanwhile, and so was dimmed.
async () => {
  let wasBusy = Boolean(document.querySelector("[aria-busy=true]"));
  const observer = new MutationObserver(() => (wasBusy = true));
  observer.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  observer.disconnect();
  if (wasBusy) return null;
  return { violations: violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html)]) };
}
