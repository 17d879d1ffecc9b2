// The page's side of the worker: it starts on first use and does one job at a time.
import { book, folder } from "./book.js";
import * as files from "./files.js";

export class Stopped extends Error {}

let worker = null;
const jobs = [];  // the first is under way

// Resolves to the job's result. `hear(kind, ...details)` is told what happens along the way.
export async function ask(name, details, hear) {
  held = await files.all();
  return new Promise((resolve, reject) => {
    if (jobs.push({ name, details, hear, resolve, reject }) === 1) startNext();
  });
}

// A static host cannot allow the shared memory that would interrupt Python, so the worker is ended.
export function stop(reason = new Stopped()) {
  if (worker) worker.onmessage = worker.onerror = null;
  worker?.terminate();
  worker = null;
  for (const job of jobs.splice(0)) job.reject(reason);
}

function startNext() {
  try {
    worker ??= newWorker();
    worker.postMessage({ name: jobs[0].name, details: jobs[0].details, files: changes() });
  } catch (error) {
    stop(new Error(`Python could not start: ${error.message}`));
  }
}

function newWorker() {
  const created = new Worker(new URL(book.worker, folder), { type: "module" });
  created.onerror = event => stop(new Error(`Python could not start: ${event.message ?? `${book.worker} did not arrive`}.`));
  created.onmessage = ({ data: [kind, ...details] }) => {
    if (kind === "broken") return stop(new Error(details[0]));
    if (kind !== "done") return jobs[0].hear(kind, ...details);
    jobs.shift().resolve(details[0]);
    if (jobs.length) startNext();
  };
  created.postMessage({ setUp: book.python });
  sent.clear();
  return created;
}

// Python's copies of the reader's files are lost at a Stop, so the page holds the originals.
const sent = new Map();
let held, chosen;

// The fields, as JSON, that the form's model was chosen with.
export function setChosen(fields) { chosen = fields && new TextEncoder().encode(fields); }

// Each file that Python has not got as it now is. One that is gone has no content.
function changes() {
  const now = new Map([...held, [".chosen", chosen]]);
  const changed = [...new Set([...now.keys(), ...sent.keys()])].filter(name => now.get(name) !== sent.get(name));
  for (const name of changed) sent.set(name, now.get(name));
  return changed.map(name => [name, now.get(name)]);
}
