// The lesson as a notebook, with the reader's code, words and results in it.
import { book, domOf, root } from "./book.js";
import { element } from "./elements.js";
import { addAnswers } from "./homework.js";
import * as results from "./results.js";
import { wordsIn } from "./words.js";
import * as work from "./work.js";

const IN_JUPYTER = {
  print: text => ({ output_type: "stream", name: "stdout", text }),
  html: html => ({ output_type: "display_data", data: { "text/html": html }, metadata: {} }),
  error: text => ({ output_type: "error", ename: "Error", evalue: text.trim().split("\n").at(-1), traceback: [text] }),
  failedAbove: (_, error) => ({ output_type: "stream", name: "stderr", text: `This cell needs a cell above, which stopped with ${error}\n` }),
};

export function outputsOf({ id }) {
  const result = results.get(id);
  if (!result?.outputs || !results.isCurrent(result.basis)) return null;
  const outputs = result.outputs.filter(([kind]) => kind !== "lacking");
  // Where the page could not run the lesson's own code, the built output still holds.
  const isUnchanged = result.basis.every(([id]) => results.isTheLessons(book.cells.find(cell => cell.id === id)));
  if (outputs.length < result.outputs.length && isUnchanged) return null;
  return outputs.map(([kind, ...details]) => IN_JUPYTER[kind](...details));
}

// JupyterLab would take a < for a tag and two prices for a formula, and would join the reader's lines.
const ESCAPED = { "<": "\\<", $: "\\\\$" };
const asMarkdown = words => words.trim().replace(/(`[^`]*`)|[<$]/g, (sign, code) => code ?? ESCAPED[sign]).replace(/(?<=\S)\n(?=\S)/g, "  \n");

const cellIn = (whole, { id, index }) => whole.cells.find((each, place) => each.id ? each.id === id : place === index) ?? {};

// What the reader wrote in cells that a new edition has dropped.
export function strays() {
  const keys = [...book.cells, ...book.words].map(({ id }) => work.keyOf(book.page, id));
  return work.keysOf(book.page).filter(key => !keys.includes(key)).map(work.get).filter(({ code, record }) => code && !record).map(({ code }) => code);
}

// `outdated` are the cells whose built output no longer follows from the reader's work.
export async function notebook(outdated) {
  const response = await fetch(new URL(`_sources/${book.page}.ipynb`, root), { cache: "no-cache" });
  if (!response.ok) throw new Error(`error ${response.status}`);
  const whole = await response.json();
  for (const [i, listed] of book.cells.entries()) {
    const cell = cellIn(whole, listed);
    const outputs = outputsOf(listed) ?? (outdated.includes(listed) ? [] : [...cell.outputs ?? [], ...builtPictures(listed)]);
    Object.assign(cell, { source: results.codeOf(listed), outputs, execution_count: outputs.length ? i + 1 : null });
  }
  for (const listed of book.words.filter(wordsIn)) cellIn(whole, listed).source = `${listed.lead}\n\n${asMarkdown(wordsIn(listed))}`.trim();
  const hasIds = whole.cells.some(cell => cell.id);
  whole.cells.push(...strays().map((source, i) => ({ cell_type: "raw", metadata: {}, source, ...hasIds && { id: `dropped-${i}` } })));
  addAnswers(whole);
  return whole;
}

export const headingOf = part => part.querySelector("h1, h2, h3, h4")?.textContent.replace(/#$/, "") ?? "";

// The cells of that notebook which are the reader's own, as polylearn/page/printable.py takes them.
export function theirCells(whole) {
  const isOpenEnded = listed => listed.kind === "form" || domOf(listed)?.matches(".tag_investigation");
  const code = book.cells.filter(listed => results.isEdited(listed) || isOpenEnded(listed) && outputsOf(listed)?.length);
  return [...book.words.filter(wordsIn), ...code].filter(domOf).sort((a, b) => a.index - b.index).map(listed => ({
    section: headingOf(domOf(listed).closest("section, article")),
    ...code.includes(listed) ? { ...cellIn(whole, listed), kind: listed.kind } : { lead: listed.lead, words: wordsIn(listed) },
  }));
}

// The lesson's file holds no pictures. JupyterLab shows an <img> even in a notebook that it does not trust.
function builtPictures(listed) {
  const pictures = domOf(listed)?.querySelectorAll(".cell_output img[src^='data:']:not(.pl-view img)") ?? [];
  return [...pictures].map(({ src, alt }) => IN_JUPYTER.html(element("img", { src, alt }).outerHTML));
}
