// Holds back some of the page's requests and replies, so that they come in another order for each seed.
(seed) => {
  const LONGEST_MS = 400;
  const fetchAtOnce = fetch;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const holdBack = () => random() < 0.3 && new Promise((resume) => setTimeout(resume, LONGEST_MS * random()));
  globalThis.fetch = async (...request) => {
    await holdBack();
    const reply = await fetchAtOnce(...request);
    await holdBack();
    return reply;
  };
}
