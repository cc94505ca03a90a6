// The last few grouped files stay in this browser, so that their addresses survive a reload.

const MOST_KEPT = 3;

/** Keys rise with time, so the oldest come first. */
export const newKey = () => Date.now().toString(36);

export const recall = (key) => withStore((store) => store.get(key));

export const forget = (key) => withStore((store) => store.delete(key));

export async function remember(key, value) {
  await withStore((store) => store.put(value, key));
  const keys = (await withStore((store) => store.getAllKeys())) ?? [];
  await Promise.all(keys.slice(0, -MOST_KEPT).map(forget));
}

// A browser may block storage or have it full. The file then lasts until the page is reloaded.
async function withStore(use) {
  try {
    const opening = indexedDB.open("samestory");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    const database = await finished(opening);
    const result = finished(use(database.transaction("files", "readwrite").objectStore("files")));
    database.close();
    return await result;
  } catch {
    return undefined;
  }
}

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
