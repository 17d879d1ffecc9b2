// A code cell that can be edited and run.
import { book } from "./book.js";
import { createEditor } from "./editor.js";
import { button, element } from "./elements.js";
import { keepAnswers } from "./homework.js";
import { Output, linkAbove } from "./output.js";
import { remindToSave } from "./reminder.js";
import * as results from "./results.js";
import { Status } from "./status.js";
import * as work from "./work.js";

const KEYS = "Shift+Enter runs. Esc, then Tab, leaves the editor.";

export class Cell {
  // `listed` is this cell's entry in book.cells.
  constructor(dom, listed) {
    Object.assign(this, { dom, listed, key: work.keyOf(book.page, listed.id), number: book.cells.indexOf(listed) + 1 });
    const keys = element("span", { class: "pl-keys", id: `${dom.id}-keys` }, KEYS);
    this.editor = createEditor({
      code: results.codeOf(listed),
      label: `${listed.kind === "exercise" ? "Exercise" : "Python code"}, cell ${this.number}`,
      describedBy: keys.id,
      onEdit: () => this.save(),
      onRun: () => this.run(),
    });
    this.runButton = button("Run", () => this.run(), { class: "pl-run" });
    this.resetButton = button("Reset", () => this.reset());
    this.status = new Status(this.runButton);
    this.tick = element("span", { class: "pl-tick" }, "✓ Solved");
    this.warning = work.warning(this.key);
    this.output = new Output(dom);
    if (this.result) this.output.replay(this.result.outputs);
    if (work.get(this.key)?.done) this.solution = this.editor.code;

    const bar = element("div", { class: "pl-bar" }, this.runButton, this.status.dom, keys, this.tick, this.resetButton);
    dom.querySelector(".cell_input").replaceChildren(this.editor.dom, bar, this.warning);
    dom.classList.add("pl-live", `pl-live-${listed.kind}`, "tex2jax_ignore", "mathjax_ignore");
    work.onChange(() => this.show());
  }

  get result() { return results.get(this.listed.id); }

  show() {
    const saved = work.get(this.key), isOld = Boolean(this.result) && !results.isCurrent(this.result.basis);
    const isTask = book.tasks[book.page].includes(this.listed.id);
    this.editor.code = results.codeOf(this.listed);
    this.resetButton.hidden = !saved && !this.result;
    this.tick.hidden = !saved?.done;
    this.output.describe({ isEdited: results.isEdited(this.listed), isSolved: saved?.done, isTask, isOld: isOld && !this.status.busy });
  }

  // Only the very code that passed is solved.
  save() {
    const { code } = this.editor, done = code === this.solution;
    work.set(this.key, code === this.listed.source && !done ? null : { code, done });
  }

  reset() {
    if (this.status.busy) return;
    this.output.reset();
    results.set(this.listed.id, null);
    work.set(this.key, null);
    this.editor.focus();
    this.status.say("Reset. Undo in the editor brings your code back.");
  }

  // Resolves to whether it ran to its end or to an error. `unseen` says that the reader did not ask for it.
  run(unseen = false) { return this.running ??= this.runOnce(unseen).finally(() => { this.running = null; }); }

  async runOnce(unseen) {
    const { code } = this.editor, basis = results.basisNow(), cells = results.forPython().slice(0, this.number);
    this.output.begin();
    const buttons = [this.runButton, this.resetButton];
    for (const each of buttons) each.setAttribute("aria-disabled", "true");
    const used = await this.status.ask("run", cells, (kind, ...details) => this.hear(kind, ...details));
    for (const each of buttons) each.removeAttribute("aria-disabled");
    const outputs = this.output.end();
    if (this.above) this.output.note("It was still running ", linkAbove(book.cells[this.above - 1].id), ", which this cell needs.");
    this.above = null;
    keepAnswers(this.dom, unseen);
    if (!used) return false;

    results.set(this.listed.id, { outputs, basis: used.map(number => basis[number - 1]) });
    if (this.listed.kind === "exercise") {
      this.solution = this.output.passed ? code : undefined;
      this.save();
    }
    if (!unseen && (this.output.passed || this.output.recorded)) remindToSave();
    if (!this.output.live.hasChildNodes()) this.status.say("Done.");
    return true;
  }

  hear(kind, ...details) {
    if (kind === "started") {
      this.above = details[0] === this.number ? null : details[0];
      this.status.say(this.above ? "Running the cells above that this one needs…" : "Running…");
    } else if (kind === "failed above") {
      this.output.add("failedAbove", book.cells[details[0] - 1].id, details[1]);
    } else {
      this.output.add(kind, ...details);
    }
  }
}
