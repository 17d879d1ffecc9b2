// Each cell's last result, kept across reloads with all that it was made from.
import { book } from "./book.js";
import * as files from "./files.js";
import * as kept from "./kept.js";
import * as work from "./work.js";

const PREFIX = `result:${book.page}#`;
let results = new Map();

export const restore = async () => { results = await kept.under(PREFIX); };
export const get = id => results.get(id);

// A result has `outputs`, each a kind and its content, and a `basis`. A form's has its fields too.
export function set(id, result) {
  results.set(id, result);
  kept.set(PREFIX + id, result);
  work.announce();
}

export const codeOf = ({ id, source }) => work.get(work.keyOf(book.page, id))?.code ?? source;
export const isEdited = cell => codeOf(cell) !== cell.source;

const lastLine = code => code.trim().split("\n").at(-1);

// What Python is told of each cell. One that `displays` needs no last line when it is run for a cell below.
export const forPython = () => book.cells.map(cell => (
  { source: codeOf(cell), displays: cell.kind !== "code" && lastLine(codeOf(cell)) === lastLine(cell.source) }
));

// All that decides what a cell does: its code, the files that the code names, and a form's choices.
const makingOf = cell => ({ code: codeOf(cell), stamps: files.namedIn(codeOf(cell)), chosen: get(cell.id)?.chosen });

// To remove a file is no change: the results that it gave are still true of it.
function isStill(cell, { code, stamps, chosen }) {
  const now = makingOf(cell), then = new Map(stamps);
  return now.code === code && now.chosen === chosen && now.stamps.every(([name, stamp]) => then.get(name) === stamp);
}

// A basis holds the making of some of the cells, each with its id.
export const basisNow = () => book.cells.map(cell => [cell.id, makingOf(cell)]);
export const isCurrent = basis => basis.every(([id, making]) => book.cells.some(cell => cell.id === id && isStill(cell, making)));
export const isTheLessons = cell => isStill(cell, { code: cell.source, stamps: [] });
