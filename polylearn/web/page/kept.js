// What is too bulky for work.js: results and the reader's files. They go in the browser's database.
import * as database from "idb-keyval";
import { root } from "./book.js";

const VERSION = 1;
const store = database.createStore(`polylearn-kept:${VERSION}:${root.pathname}`, "kept");

// With the database full or blocked, the page works on. `set` resolves to whether it did.
const attempt = async action => { try { return await action() ?? true; } catch { return false; } };

export const set = (key, value) => attempt(() => database.set(key, value, store));
export const remove = key => attempt(() => database.del(key, store));

// All that is kept under keys that start with the prefix, by the rest of the key.
export async function under(prefix) {
  const found = await attempt(async () => {
    const keys = (await database.keys(store)).filter(key => key.startsWith(prefix));
    return (await database.getMany(keys, store)).map((value, i) => [keys[i].slice(prefix.length), value]);
  });
  return new Map(found || []);
}
