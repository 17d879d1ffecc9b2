// Homework in the page. Each task's last recorded answer is kept with the reader's work, and all that
// is shown or handed in is drawn from those, so nothing can go stale or be worked out a second time.
// polylearn/classroom/homework.py writes the receipts that this reads.
import { book } from "./book.js";
import { downloadLink, element } from "./elements.js";
import { codeOf } from "./results.js";
import * as work from "./work.js";

const MEDIA_TYPE = "application/vnd.polylearn.answers+json";

// These are read before any run or reload replaces the receipts that the book was built with.
const cellOf = receipt => book.cells.find(({ id }) => `cell-${id}` === receipt?.closest(".cell").id);
const built = mark => [...document.querySelectorAll(`.pl-receipt[data-${mark}]`)];
const assignment = built("assignment")[0]?.dataset.assignment;
const cellOfTask = new Map(built("task").map(receipt => [receipt.dataset.task, cellOf(receipt)]));
const [lastReceipt] = built("tasks"), lastCell = cellOf(lastReceipt);
const tasks = Array.from({ length: lastReceipt?.dataset.tasks ?? cellOfTask.size }, (_, i) => `${i + 1}`);

const givesNow = new Map();  // by an answer's key: what an unseen run gave in its place
const drawn = new WeakMap();  // what the last cell's receipt was drawn from

const keyOf = (...parts) => work.keyOf(book.page, [assignment, ...parts].join("/"));
const answerKey = ({ student }, task) => keyOf(student.toLowerCase(), task);
const codeOfTask = task => cellOfTask.has(task) ? codeOf(cellOfTask.get(task)) : "";

export function showHomework() {
  if (assignment) work.onChange(drawReceipts);
}

// Keeps what the receipts under a cell say. `unseen` is for a run that the reader did not ask for.
export function keepAnswers(cell, unseen = false) {
  if (!assignment) return;
  for (const receipt of cell.querySelectorAll(".pl-receipt[data-record]")) {
    const { answers, ...whose } = JSON.parse(receipt.dataset.record);
    work.set(keyOf(), { record: JSON.stringify({ ...whose, answers: {} }) });
    for (const [task, answer] of Object.entries(answers)) {
      const key = answerKey(whose, task), code = codeOfTask(task);
      // The last cell runs every task again, unseen too. Such a run counts only for code that is new.
      const stays = (unseen || receipt.dataset.tasks) && kept(task) && work.get(key).code === code;
      givesNow.set(key, answer.shown);
      if (!stays) work.set(key, { code, record: JSON.stringify({ ...whose, answers: { [task]: answer } }) });
    }
  }
  drawReceipts();
}

// Puts the kept answers among a notebook's outputs, in place of any other receipts for them.
export function addAnswers(notebook) {
  if (!assignment || !recordAt(keyOf())) return;
  const receipts = [...cellOfTask].map(([task, { id }]) => [id, said(task).join(""), [task]]);
  if (lastCell) receipts.push([lastCell.id, tasks.map(task => said(task).join("")).join("\n"), tasks]);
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

function recordOf(covered) {
  return { ...recordAt(keyOf()), answers: Object.fromEntries(covered.filter(kept).map(task => [task, kept(task)])) };
}

// A task's state, as a lead and the rest.
function said(task) {
  if (!kept(task)) return [`Task ${task} has no answer yet.`, " Put yours in place of the ..., and run its cell."];
  const key = answerKey(recordAt(keyOf()), task), { shown } = kept(task), other = givesNow.get(key);
  let remark = other && other !== shown ? ` Its code now gives another answer (${other}): to record one, run that cell.` : "";
  if (work.get(key).code !== codeOfTask(task)) remark = " You have changed its code since: to record a new answer, run that cell.";
  return [`Task ${task} is recorded:`, ` ${shown}.${remark}`];
}

function drawReceipts() {
  const whose = recordAt(keyOf());
  if (!whose) return;
  const line = (tag, [lead, rest]) => element(tag, element("strong", lead), rest);
  // A receipt that reports a fault stays as Python wrote it.
  for (const receipt of document.querySelectorAll(".pl-receipt.pl-waiting[data-task]")) {
    const fresh = line("p", said(receipt.dataset.task));
    if (fresh.textContent !== receipt.textContent) receipt.replaceChildren(fresh);
  }
  for (const receipt of document.querySelectorAll(".pl-receipt[data-tasks]")) {
    const file = JSON.stringify(recordOf(tasks)), state = file + tasks.map(said);
    if (drawn.get(receipt) === state) continue;  // or a screen reader would read it out at each key
    drawn.set(receipt, state);
    const count = tasks.filter(kept).length, all = tasks.length;
    receipt.className = `pl-receipt ${count < all ? "pl-failed" : "pl-waiting"}`;
    const fresh = [
      line("p", [`${count} of ${all} tasks have an answer of the right form`, `, for ID ${whose.student}. Whether they are right is settled in marking.`]),
      element("ul", tasks.map(task => line("li", said(task)))),
      element("p", downloadLink(`${receipt.dataset.name}-answers.json`, file), ", and hand in that file. If you change an answer, download it again."),
    ];
    URL.revokeObjectURL(receipt.querySelector("a")?.href);
    receipt.replaceChildren(...fresh);
  }
}
