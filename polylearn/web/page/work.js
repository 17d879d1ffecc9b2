// The reader's work, in the browser's storage and in a saved file. docs/in-the-page.md has the format.
import { book, root } from "./book.js";
import { element } from "./elements.js";

const FORMAT = "polylearn-work", VERSION = 1;
// Books on one host share its storage. Each answer has its own key, so two tabs overwrite nothing.
const PREFIX = `${FORMAT}:${VERSION}:${root.pathname}:`;
const FIELDS = { code: "string", choice: "string", done: "boolean", record: "string" };

export const UNSAVED = "Not saved: this browser's storage is full or blocked. Before you leave, use “Save all my work” at the top of the page.";

const unsaved = new Map();  // what the storage refused, kept for as long as the page is open
const listeners = [];
export const announce = () => listeners.forEach(listener => listener());

export const onChange = listener => { listeners.push(listener); listener(); };
export const hasUnsaved = () => unsaved.size > 0;
export const keyOf = (page, id) => `${page}#${id}`;

addEventListener("storage", announce);
addEventListener("pageshow", announce);
addEventListener("beforeunload", event => hasUnsaved() && event.preventDefault());

export const keysOf = page => allKeys().filter(key => key.startsWith(keyOf(page, "")));

// An element that says so while this answer is not saved.
export function warning(key) {
  const dom = element("p", { class: "pl-unsaved", role: "alert" });
  onChange(() => {
    const text = unsaved.has(key) ? UNSAVED : "";
    if (dom.textContent !== text) dom.textContent = text;
  });
  return dom;
}

// A question that has been reworded may have an answer under its former key.
export const get = key => stored(key) ?? (book.formerly[key] ? stored(book.formerly[key]) : null);

function stored(key) {
  if (unsaved.has(key)) return unsaved.get(key);
  try {
    const answer = JSON.parse(localStorage.getItem(PREFIX + key));
    return isAnswer(answer) ? answer : null;
  } catch {
    return null;
  }
}

// An answer of null removes it.
export function set(key, answer) {
  store(key, answer);
  announce();
}

function store(key, answer) {
  try {
    if (answer) localStorage.setItem(PREFIX + key, JSON.stringify(answer));
    else localStorage.removeItem(PREFIX + key);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, answer);
  }
}

export function asFile() {
  const answers = Object.fromEntries(allKeys().map(key => [key, get(key)]));
  return JSON.stringify({ format: FORMAT, version: VERSION, answers }, null, 1);
}

const allKeys = () => [...new Set([...storedKeys(), ...unsaved.keys()])].sort().filter(get);

function storedKeys() {
  try {
    return Object.keys(localStorage).filter(key => key.startsWith(PREFIX)).map(key => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

// Takes a saved file's answers, and counts them. Where the browser has another, that one stays unless `overwrite`.
export function load(text, overwrite) {
  const answers = Object.entries(answersIn(text));
  const clashes = ([key, { code, choice }]) => get(key) && (get(key).code !== code || get(key).choice !== choice);
  const taken = answers.filter(answer => overwrite || !clashes(answer));
  for (const [key, answer] of taken) store(key, answer);
  announce();
  return { taken: taken.length, left: answers.length - taken.length };
}

function answersIn(text) {
  let file;
  try { file = JSON.parse(text); } catch { /* refused below */ }
  if (file?.format !== FORMAT) throw new Error("It is not a file made by “Save all my work”, or it is damaged.");
  if (file.version > VERSION) throw new Error("It was saved by a newer edition of the book.");
  if (file.version !== VERSION || !isObject(file.answers) || !Object.values(file.answers).every(isAnswer)) {
    throw new Error("It is damaged.");
  }
  return file.answers;
}

const isObject = value => value?.constructor === Object;
const isAnswer = answer => isObject(answer) && Object.entries(answer).every(([name, value]) => typeof value === FIELDS[name]);
