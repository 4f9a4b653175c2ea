// Records that outlast a reload. IndexedDB has room for hours of ink, where localStorage has not.

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function settled(request) {
  return new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));
}

/** A key that sorts by the time at which it was made, and that no other tab makes. */
export function freshKey() {
  return `${Math.round(1000 * (performance.timeOrigin + performance.now()))}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}

/**
 * @param {string} name
 * @param {() => void} onFailure Is called if the browser will not keep a record; it then lasts until the page is left.
 */
export async function openShelf(name, onFailure) {
  /** @type {Map<string, any>} */
  const records = new Map();
  /** @type {IDBDatabase | null} */
  let database = null;
  try {
    const opening = indexedDB.open(`inkstyle ${name}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("records", { keyPath: "key" });
    database = await settled(opening);
    for (const { key, value } of await settled(database.transaction("records").objectStore("records").getAll())) records.set(key, value);
  } catch {
    onFailure();
  }
  // Leaving would lose ink that the browser has not kept.
  let isUnsafe = !database;
  addEventListener("beforeunload", (event) => isUnsafe && records.size > 0 && event.preventDefault());

  /** @param {(store: IDBObjectStore) => void} change */
  function write(change) {
    if (!database) return;
    const transaction = database.transaction("records", "readwrite");
    transaction.onabort = () => {
      isUnsafe = true;
      onFailure();
    };
    change(transaction.objectStore("records"));
    transaction.commit();
  }

  return {
    /** @param {string} key */
    get: (key) => records.get(key),
    /**
     * The keys and values that start so, the oldest first.
     * @param {string} prefix
     */
    all: (prefix) => [...records].filter(([key]) => key.startsWith(prefix)),
    /**
     * @param {string} key
     * @param {unknown} value
     */
    put(key, value) {
      records.set(key, value);
      write((store) => store.put({ key, value }));
    },
    /** @param {string} key */
    remove(key) {
      records.delete(key);
      write((store) => store.delete(key));
    },
  };
}
