// The reader's own files. Every lesson's cells can open them by name, until the reader removes them.
import { button, element } from "./elements.js";
import * as kept from "./kept.js";

const LARGEST_MB = 50;

let stamps = new Map();  // for each name, when that content was given
let contents;  // read only once Python wants them
const unkept = new Set(), listeners = [];
const announce = () => listeners.forEach(listener => listener());

export const onChange = listener => { listeners.push(listener); listener(); };
export const restore = async () => { stamps = await kept.under("stamp:"); };
export const stampOf = name => stamps.get(name);
export const namedIn = code => [...stamps].filter(([name]) => code.includes(name));
export const all = () => contents ??= kept.under("file:");

// Resolves to the name that it now has. Other content of that name is replaced, unless the name is `spared`.
export async function add(file, spared) {
  if (file.size > LARGEST_MB * 1e6) throw new Error(`The page takes files of up to ${LARGEST_MB} MB; use JupyterLab for this one.`);
  const bytes = new Uint8Array(await file.arrayBuffer()), held = await all(), old = held.get(file.name);
  if (stamps.has(file.name) && old?.length === bytes.length && old.every((byte, i) => byte === bytes[i])) return file.name;
  const name = file.name === spared ? `new-${file.name}` : file.name;
  held.set(name, bytes);
  stamps.set(name, Date.now());
  if (await kept.set(`file:${name}`, bytes) && await kept.set(`stamp:${name}`, stamps.get(name))) unkept.delete(name);
  else unkept.add(name);
  announce();
  return name;
}

async function remove(name) {
  for (const each of [stamps, await all()]) each.delete(name);
  for (const key of [`stamp:${name}`, `file:${name}`]) await kept.remove(key);
  announce();
}

export function fileList() {
  const list = element("ul", { class: "pl-files", "aria-label": "Your files" });
  onChange(() => list.replaceChildren(...[...stamps.keys()].sort().map(name => element(
    "li", element("code", name),
    button("Remove", () => remove(name), { "aria-label": `Remove ${name}` }),
    unkept.has(name) ? element("span", { class: "pl-unsaved" }, "Kept only until you leave: this browser's storage is full or blocked.") : null,
  ))));
  return list;
}
