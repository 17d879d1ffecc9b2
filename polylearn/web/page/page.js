// Brings a page of the book to life. The build bundles this with all that it imports.
import "./page.css";
import { book, domOf } from "./book.js";
import { Cell } from "./cell.js";
import { markContents } from "./contents.js";
import * as files from "./files.js";
import { Form } from "./form.js";
import { showHomework } from "./homework.js";
import { rememberChoices } from "./quiz.js";
import * as results from "./results.js";
import { Toolbar } from "./toolbar.js";
import { addBox } from "./words.js";
import * as work from "./work.js";

async function start() {
  markContents();
  if (!book.cells.length && !book.words.length) return;
  await Promise.all([files.restore(), results.restore()]);
  files.onChange(work.announce);
  const cells = new Map();
  for (const listed of book.cells.filter(domOf)) {
    const dom = domOf(listed);
    if (listed.kind === "quiz") dom.querySelectorAll(".pl-question").forEach((question, i) => rememberChoices(question, listed.questions[i]));
    else if (listed.kind === "form") new Form(dom.querySelector(".pl-upload"), listed.id);
    else if (dom.querySelector(".cell_input")) cells.set(listed.id, new Cell(dom, listed));
  }
  for (const listed of book.words.filter(domOf)) addBox(domOf(listed), listed);
  showHomework();
  document.querySelector("article h1")?.after(new Toolbar(cells).atTitle());
  document.querySelector("article").append(new Toolbar(cells).atEnd());
}

// No worker starts from a page on disk, so there the book stays as it was built.
if (location.protocol !== "file:") start();
