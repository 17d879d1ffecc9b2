// Under a lesson's title, and again at its end: the ways to take one's work elsewhere.
import { book } from "./book.js";
import { progressOf } from "./contents.js";
import { button, download, element } from "./elements.js";
import { filePicker } from "./fields.js";
import * as files from "./files.js";
import { headingOf, notebook, outputsOf, strays, theirCells } from "./notebook.js";
import { saveToFile } from "./reminder.js";
import * as results from "./results.js";
import { Status } from "./status.js";
import * as work from "./work.js";

const LARGEST_FILE = 20e6;  // several times what a browser will store
const NAME = book.page.split("/").at(-1);

const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

export class Toolbar {
  message = element("p", { role: "status" });

  // `cells` are the page's editable cells, by id.
  constructor(cells) {
    this.cells = cells;
    this.buttons = [
      button("Download with my answers", () => this.give(whole => this.downloadNotebook(whole))),
      button("Make a page of my work", () => this.give(whole => this.downloadPage(whole))),
      button("Save all my work", saveToFile),
    ];
    this.status = new Status(this.buttons[0]);
  }

  atTitle() {
    const progress = element("span", { class: "pl-done" }), dropped = element("details");
    work.onChange(() => {
      const { done, total } = progressOf(book.page), code = strays();
      progress.textContent = total ? `${done} of ${total} done` : "";
      dropped.hidden = !code.length;
      dropped.replaceChildren(element("summary", "Your work in cells that this lesson no longer has"), ...code.map(each => element("pre", each)));
    });
    return element(
      "div", { class: "pl-work", role: "group", "aria-label": "Your work" },
      progress, this.buttons, filePicker("Load my work", file => this.loadWork(file)), filePicker("Add a file", file => this.addFile(file)),
      this.message, this.status.dom, files.fileList(), dropped,
    );
  }

  atEnd() {
    return element("div", { class: "pl-finish", role: "group", "aria-label": "Take your work" }, this.buttons, this.message, this.status.dom);
  }

  say(...content) { this.message.replaceChildren(...content); }

  async addFile(file) {
    try {
      this.say(`Cells can now open "${await files.add(file)}" by that name. It stays in this browser, and is sent nowhere.`);
    } catch (error) {
      this.say(`${file.name} was not read. ${error.message}`);
    }
  }

  async loadWork(file, overwrite = false) {
    try {
      if (file.size > LARGEST_FILE) throw new Error("It is too large to be saved work.");
      const { taken, left } = work.load(await file.text(), overwrite);
      this.say(`Loaded ${counted(taken, "answer")}. `, work.hasUnsaved() ? work.UNSAVED : "");
      if (left) this.message.append(`Kept ${counted(left, "answer")} from this browser, where the file differs. `, button("Use the file's instead", () => this.loadWork(file, true)));
    } catch (error) {
      this.say(`Nothing was loaded from ${file.name}. ${error.message}`);
    }
  }

  // Whatever leaves the page holds the results of the code that it holds.
  async give(make) {
    if (this.giving) return;
    this.giving = true;
    this.say();
    try {
      const outdated = await this.bringUpToDate();
      await make(await notebook(outdated));
      const unrun = outdated.filter(listed => this.isDue(listed)).length;
      const failed = [...this.cells.values()].filter(({ listed }) => outputsOf(listed)?.some(each => each.output_type === "error")).length;
      if (unrun) this.message.append(` It lacks the results of ${counted(unrun, "cell")} that could not be run.`);
      if (failed) this.message.append(` In it, ${counted(failed, "cell")} stopped with an error.`);
    } catch (error) {
      this.say(`Nothing was made (${error.message}). Check your connection, and try again.`);
    }
    this.giving = false;
  }

  // An explorer cannot run here, so it is left alone.
  isDue(listed) {
    const cell = this.cells.get(listed.id);
    return cell && !outputsOf(listed) && !cell.output.built?.querySelector(".pl-view");
  }

  // Runs the cells that depend on the reader's changes and have no result of them yet. Resolves to all that so depend.
  async bringUpToDate() {
    const changed = book.cells.filter(cell => !results.isTheLessons(cell));
    const used = changed.length && await this.status.ask("uses", results.forPython());
    if (!used) return changed;
    const outdated = book.cells.filter((_, i) => used[i].some(number => changed.includes(book.cells[number - 1])));
    const due = outdated.filter(listed => this.isDue(listed));
    await this.status.during(async () => {
      for (const [i, { id }] of due.entries()) {
        this.status.say(`Bringing your results up to date: cell ${i + 1} of ${due.length}…`);
        if (!await this.cells.get(id).run(true)) break;
      }
    });
    return outdated;
  }

  downloadNotebook(whole) {
    download(`${NAME}.ipynb`, JSON.stringify(whole, null, 1));
    const named = new Set(book.cells.flatMap(cell => files.namedIn(results.codeOf(cell))).map(([name]) => name));
    this.say(`Downloaded ${NAME}.ipynb.`, named.size ? ` To run it in JupyterLab, put ${[...named].join(" and ")} in the same folder.` : "");
  }

  async downloadPage(whole) {
    const cells = theirCells(whole), title = headingOf(document.querySelector("article"));
    if (!cells.length) return this.say("There is nothing of yours in this lesson yet.");
    const page = await this.status.ask("page", { title, cells });
    if (!page) return;
    download(`${NAME}.html`, page);
    this.say(`Downloaded ${NAME}.html. Send it as it is, or open it and print.`);
  }
}
