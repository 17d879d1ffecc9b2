// A text cell that the reader writes in.
import { book } from "./book.js";
import { element } from "./elements.js";
import { remindToSave } from "./reminder.js";
import * as work from "./work.js";

export const wordsIn = ({ id }) => work.get(work.keyOf(book.page, id))?.code ?? "";

// `listed` is the cell's entry in book.words.
export function addBox(dom, listed) {
  const key = work.keyOf(book.page, listed.id);
  const box = element("textarea", {
    "aria-label": listed.invitation || "Your words", placeholder: "Write here.", rows: "3",
    oninput: () => work.set(key, box.value ? { code: box.value, done: false } : null),
    onchange: remindToSave,
  });
  dom.classList.add("pl-words", "tex2jax_ignore", "mathjax_ignore");
  dom.append(box, work.warning(key));
  work.onChange(() => {
    if (box.value !== wordsIn(listed)) box.value = wordsIn(listed);
    dom.dataset.words = box.value;  // page.css gives the box the height of these words, and prints them
  });
}
