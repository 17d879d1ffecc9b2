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
const makingOf = cell => JSON.stringify([codeOf(cell), files.namedIn(codeOf(cell)), get(cell.id)?.chosen]);

// A basis holds that for some of the cells, by id.
export const basisNow = () => book.cells.map(cell => [cell.id, makingOf(cell)]);

export function isCurrent(basis) {
  return basis.every(([id, making]) => book.cells.some(cell => cell.id === id && makingOf(cell) === making));
}

export const isTheLessons = cell => makingOf(cell) === JSON.stringify([cell.source, [], undefined]);
