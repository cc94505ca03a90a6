// The last few grouped files stay in this browser, so that their addresses survive a reload.

const MOST_KEPT = 3;

export const recall = (key) => withStore((store) => store.get(key));

/** Gives its key. A file has one entry, however often it is grouped, so that forgetting it leaves none. */
export async function remember(kept) {
  const [key = Date.now().toString(36)] = await keysOf(kept.file); // keys rise with time
  await withStore((store) => store.put(kept, key));
  const others = (await allKeys()).filter((each) => each !== key);
  await remove(others.slice(0, 1 - MOST_KEPT));
  return key;
}

export const forget = async (file) => remove(await keysOf(file));

const allKeys = async () => (await withStore((store) => store.getAllKeys())) ?? [];

const remove = (keys) => Promise.all(keys.map((key) => withStore((store) => store.delete(key))));

async function keysOf({ name, size }) {
  const keys = await allKeys();
  const files = (await Promise.all(keys.map(recall))).map((kept) => kept?.file);
  return keys.filter((_, place) => files[place]?.name === name && files[place].size === size);
}

// A browser may block storage or have it full. The file then lasts until the page is reloaded.
async function withStore(use) {
  try {
    const opening = indexedDB.open("samestory");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await finished(opening, "onsuccess");
    const transaction = opening.result.transaction("files", "readwrite");
    const request = use(transaction.objectStore("files"));
    opening.result.close();
    await finished(transaction, "oncomplete");
    return request.result;
  } catch {
    return undefined;
  }
}

const finished = (work, event) =>
  new Promise((resolve, reject) =>
    Object.assign(work, { [event]: resolve, onerror: reject, onabort: reject }),
  );
