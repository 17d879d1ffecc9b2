// Homework in the page. Each task's last recorded answer is kept with the reader's work, and all that
// is shown or handed in is drawn from those, so nothing can go stale or be worked out a second time.
// polylearn/classroom/homework.py writes the receipts that this reads.
import { book } from "./book.js";
import { downloadLink, element } from "./elements.js";
import * as work from "./work.js";

const MEDIA_TYPE = "application/vnd.polylearn.answers+json";
const EDITED = " You have changed its code since: run that cell to record a new answer.";

const cellOfTask = new Map();  // from a task's number, as text, to its entry in book.cells
let assignment, lastCell;

const keyOf = (...parts) => work.keyOf(book.page, [assignment, ...parts].join("/"));
const answerKey = ({ student }, task) => keyOf(student.toLowerCase(), task);
const codeOf = task => work.get(work.keyOf(book.page, cellOfTask.get(task)?.id))?.code ?? cellOfTask.get(task)?.source ?? "";
const listed = receipt => book.cells.find(({ id }) => `cell-${id}` === receipt?.closest(".cell").id);

export function showHomework() {
  assignment = document.querySelector(".pl-receipt[data-assignment]")?.dataset.assignment;
  if (!assignment) return;
  for (const receipt of document.querySelectorAll(".pl-receipt[data-task]")) cellOfTask.set(receipt.dataset.task, listed(receipt));
  lastCell = listed(document.querySelector(".pl-receipt[data-tasks]"));
  work.onChange(drawReceipts);
}

// Keeps what the receipts under a cell say. `unseen` is for a run that the reader did not ask for.
export function keepAnswers(cell, unseen = false) {
  if (!assignment) return;
  for (const receipt of cell.querySelectorAll(".pl-receipt[data-record]")) {
    const { answers, ...whose } = JSON.parse(receipt.dataset.record);
    delete receipt.dataset.record;
    work.set(keyOf(), { record: JSON.stringify({ ...whose, answers: {} }) });
    for (const [task, answer] of Object.entries(answers)) {
      // The last cell runs every task again, unseen too. Such a run counts only for code that is new.
      if ((unseen || receipt.dataset.tasks) && work.get(answerKey(whose, task))?.code === codeOf(task) && kept(task)) continue;
      work.set(answerKey(whose, task), { code: codeOf(task), record: JSON.stringify({ ...whose, answers: { [task]: answer } }) });
    }
  }
  drawReceipts();
}

// Puts the kept answers among a notebook's outputs, in place of any other receipts for them.
export function addAnswers(notebook) {
  if (!assignment || !recordAt(keyOf())) return;
  const receipts = [...cellOfTask].map(([task, { id }]) => [id, said(task).join(""), [task]]);
  if (lastCell) receipts.push([lastCell.id, tasks().map(task => said(task).join("")).join("\n"), tasks()]);
  const isReceipt = ({ data }) => data?.[MEDIA_TYPE] || /class="pl-receipt[^>]* data-task/.test(data?.["text/html"]);
  for (const [id, text, covered] of receipts) {
    const cell = notebook.cells.find(each => each.id === id);
    const receipt = { output_type: "display_data", metadata: {}, data: { "text/plain": text, [MEDIA_TYPE]: recordOf(covered) } };
    if (cell) cell.outputs = [...cell.outputs.filter(output => !isReceipt(output)), receipt];
  }
}

function recordAt(key) {
  try { return JSON.parse(work.get(key).record); } catch { return null; }
}

// A task's answer under the ID that was used last, unless it has none of the right form.
function kept(task) {
  const whose = recordAt(keyOf());
  const answer = whose && recordAt(answerKey(whose, task))?.answers[task];
  return answer?.value == null ? null : answer;
}

function tasks() {
  const count = Number(document.querySelector(".pl-receipt[data-tasks]")?.dataset.tasks ?? cellOfTask.size);
  return Array.from({ length: count }, (_, i) => `${i + 1}`);
}

function recordOf(covered) {
  return { ...recordAt(keyOf()), answers: Object.fromEntries(covered.filter(kept).map(task => [task, kept(task)])) };
}

// A task's state, as a lead and the rest.
function said(task) {
  if (!kept(task)) return [`Task ${task} has no answer yet.`, " Put yours in place of the ..., and run its cell."];
  const isEdited = work.get(answerKey(recordAt(keyOf()), task)).code !== codeOf(task);
  return [`Task ${task} is recorded:`, ` ${kept(task).shown}.${isEdited ? EDITED : ""}`];
}

export function drawReceipts() {
  const whose = recordAt(keyOf());
  if (!whose) return;
  const line = (tag, [lead, rest]) => element(tag, element("strong", lead), rest);
  // A receipt that reports a fault stays as Python wrote it.
  for (const receipt of document.querySelectorAll(".pl-receipt.pl-waiting[data-task]")) {
    const fresh = line("p", said(receipt.dataset.task));
    if (fresh.textContent !== receipt.textContent) receipt.replaceChildren(fresh);
  }
  for (const receipt of document.querySelectorAll(".pl-receipt[data-tasks]")) {
    const count = tasks().filter(kept).length, all = tasks().length;
    receipt.className = `pl-receipt ${count < all ? "pl-failed" : "pl-waiting"}`;
    const fresh = [
      line("p", [`${count} of ${all} tasks have an answer of the right form`, `, for ID ${whose.student}. Whether they are right is settled in marking.`]),
      element("ul", tasks().map(task => line("li", said(task)))),
      element("p", downloadLink(`${receipt.dataset.name}-answers.json`, JSON.stringify(recordOf(tasks()))), ", and hand in that file. If you change an answer, download it again."),
    ];
    URL.revokeObjectURL(receipt.querySelector("a")?.href);
    receipt.replaceChildren(...fresh);
  }
}
