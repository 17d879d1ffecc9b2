// A quiz's choices are kept by their words, so they survive a change in the order of anything.
import { book } from "./book.js";
import { progressOf } from "./contents.js";
import { remindToSave } from "./reminder.js";
import * as work from "./work.js";

export function rememberChoices(question, id) {
  const key = work.keyOf(book.page, id);
  question.append(work.warning(key));
  const options = [...question.querySelectorAll(".pl-option")].map(dom => (
    { dom, choice: dom.querySelector("summary").textContent, done: Boolean(dom.querySelector(".pl-right")) }
  ));
  for (const { dom, choice, done } of options) {
    dom.querySelector("summary").addEventListener("click", event => {
      event.preventDefault();  // The saved choice alone decides which option is open.
      work.set(key, { choice, done });
      const progress = progressOf(book.page);
      if (question.matches(":last-child") || progress.done === progress.total) remindToSave();
    });
  }
  work.onChange(() => {
    const chosen = work.get(key) && nearest(work.get(key), options);
    for (const option of options) option.dom.open = option === chosen;
  });
}

// If the options have been reworded since: of those as right or as wrong, the one that shares most words.
function nearest({ choice = "", done }, options) {
  const shared = option => option.choice.split(" ").filter(word => choice.split(" ").includes(word)).length;
  return options.find(option => option.choice === choice)
    ?? options.filter(option => option.done === done).sort((a, b) => shared(b) - shared(a))[0];
}
