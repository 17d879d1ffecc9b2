// What appears under a cell: at first the output that the book was built with, and then each run's.
import { book, root } from "./book.js";
import { downloadLink, element, markup } from "./elements.js";

const KEPT = "The output below is the lesson's own, and does not follow your changes.";
const BUILT = "This is the output of the lesson's code. Press Run to see yours.";
const OLD = "This is from before your latest changes. Press Run to bring it up to date.";

export const linkAbove = id => element("a", { href: `#cell-${id}` }, "a cell above");

// A file that a cell wrote is offered only until something happens that could change it.
function withdrawFiles(within) {
  for (const link of within.querySelectorAll(".pl-file > a")) {
    URL.revokeObjectURL(link.href);
    link.replaceWith(`Run this cell again for an up-to-date ${link.download}.`);
  }
}

// A review's fresh problems link to their lessons, which this book may leave out.
function unlinkDroppedLessons(within) {
  const paths = book.pages.map(page => new URL(`${page}.html`, root).pathname);
  for (const link of within.querySelectorAll(".pl-prompt a[href*='.html#']:not([href*='/'])")) {
    if (!paths.includes(link.pathname)) link.replaceWith(...link.childNodes);
  }
}

export class Output {
  live = element("div", { class: "pl-output", "aria-live": "polite" });
  builtCaption = element("p", { class: "pl-remark", hidden: true }, BUILT);
  oldCaption = element("p", { class: "pl-remark pl-old", hidden: true }, OLD);

  constructor(cell) {
    this.built = cell.querySelector(".cell_output");
    this.isHomework = Boolean(this.built?.querySelector(".pl-receipt[data-task], .pl-receipt[data-tasks]"));  // homework.js keeps those true
    this.invitation = this.built?.querySelector(".pl-check p");
    if (!this.invitation && !this.isHomework) this.built?.prepend(this.builtCaption);
    if (this.built) this.built.before(this.oldCaption, this.live);
    else cell.append(this.oldCaption, this.live);
  }

  get verdict() { return this.live.querySelector(".pl-check"); }
  get passed() { return Boolean(this.verdict) && !this.live.querySelector(".pl-check:not(.pl-passed)"); }
  get recorded() { return Boolean(this.live.querySelector(".pl-receipt[data-task]:not(.pl-failed)")); }

  describe({ isEdited, isSolved, isTask, isOld }) {
    this.builtCaption.hidden = !isEdited || this.live.hasChildNodes();
    this.oldCaption.hidden = !isOld || !this.live.hasChildNodes() || this.isHomework;
    if (isOld) withdrawFiles(this.live);
    // A built exercise says that the page cannot run Python, which holds wherever this script does not run.
    const how = isTask ? "Edit the code above, then press Run to have it checked." : "This one can be checked only in JupyterLab.";
    const [lead, rest] = isSolved ? ["Solved.", "Press Run to check it again."] : ["Your turn.", how];
    this.invitation?.replaceChildren(element("strong", lead), ` ${rest}`);
  }

  reset() {
    this.live.replaceChildren();
    if (this.built) this.live.after(this.built);
  }

  begin() {
    const both = [this.live, this.built].filter(part => part?.isConnected);
    this.openHints = both.flatMap(part => [...part.querySelectorAll(".pl-check details[open] summary")]).map(hint => hint.textContent);
    // The height is held, so that the page does not jump while Python works.
    this.live.style.minHeight = `${both.reduce((sum, part) => sum + part.offsetHeight, 0)}px`;
    this.live.replaceChildren();
    this.oldCaption.hidden = true;
    this.outputs = [];
    this.built?.remove();
  }

  // `kind` names one of the methods below.
  add(kind, ...details) {
    const last = this.outputs.at(-1);
    if (kind === "print" && last?.[0] === "print") last[1] += details[0];
    else if (kind !== "file") this.outputs.push([kind, ...details]);
    this[kind](...details);
  }

  // Returns all that was added, but for files.
  end() {
    this.live.style.minHeight = "";
    if (this.invitation && !this.verdict) this.live.after(this.built);  // The hints are still wanted.
    for (const other of document.querySelectorAll(".pl-output")) if (other !== this.live) withdrawFiles(other);
    return this.outputs;
  }

  replay(outputs) {
    this.begin();
    for (const each of outputs) this.add(...each);
    this.end();
  }

  note(...content) { this.live.append(element("p", { class: "pl-remark" }, content)); }

  print(text) {
    if (!this.live.lastChild?.matches(".pl-printed")) this.live.append(element("pre", { class: "pl-printed", tabindex: "0" }));
    this.live.lastChild.append(text);
  }

  html(html) {
    this.live.append(markup(html));
    unlinkDroppedLessons(this.live);
    for (const hint of this.live.querySelectorAll(".pl-check summary")) hint.parentElement.open = this.openHints.includes(hint.textContent);
  }

  failedAbove(id, error) { this.note("This cell needs ", linkAbove(id), `, which stopped with ${error}`); }

  error(text) { this.live.append(element("pre", { class: "pl-error" }, text)); }

  file(name, bytes) { this.live.append(element("p", { class: "pl-remark pl-file" }, downloadLink(name, bytes))); }

  // The cell has stopped at something that the page lacks.
  lacking() {
    if (!this.built || this.verdict) return;
    this.note(KEPT);
    this.live.after(this.built);
  }
}
