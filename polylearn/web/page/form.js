// A study of the reader's own file. polylearn/page/own_file.py takes each step.
import { button, downloadLink, element, markup } from "./elements.js";
import { filePicker, menu, textField, tickBoxes } from "./fields.js";
import * as files from "./files.js";
import { setChosen } from "./python.js";
import * as results from "./results.js";
import { Status } from "./status.js";

const INVITATION = "Pick a CSV, text or Excel file. It stays in this browser until you remove it, and is sent nowhere.";

const stem = name => name.replace(/\.[^.]*$/, "");

export class Form {
  reading = {
    sheet: menu("Sheet"),
    decimal: menu("Decimal mark", "", ["as the file shows", null], ["point: 1.5", "."], ["comma: 1,5", ","]),
    missing: textField("Missing codes", "such as -999; lost"),
  };
  picking = {
    target: menu("Target", "the column to predict"),
    groups: menu("Groups", "marks rows that belong together", ["none", null]),
    time: menu("Time", "puts the rows in order", ["let the study judge", null], ["none: shuffle", false]),
    features: tickBoxes("Inputs", "tick none, and the study picks them and says why"),
    without: tickBoxes("Leave out", "columns that will not be known when you predict"),
    categories: tickBoxes("Categories", "numbers that are really labels"),
  };
  newSheet = menu("Sheet to predict");
  message = element("p", { class: "pl-note", role: "status" }, INVITATION);
  results = element("div");
  predictions = element("div", { "aria-live": "polite" });

  constructor(dom, id) {
    const { sheet, decimal, missing } = this.reading, { target, groups, time, features, without, categories } = this.picking;
    const picker = filePicker("Pick a file", file => this.open(file));
    this.status = new Status(picker[0]);
    this.chooseButton = button("Choose a model", () => this.choose(), { class: "pl-run" });
    this.testButton = button("Test and report", () => this.report(), { class: "pl-run" });
    this.more = element("details", element("summary", "More choices"), [without, features, categories, time, decimal, missing].map(field => field.dom));
    this.fields = element("fieldset", sheet.dom, target.dom, groups.dom, this.more);
    this.fields.addEventListener("change", ({ target: changed }) => {
      if (Object.values(this.reading).some(field => field.dom.contains(changed))) this.describe();
      else this.update({ values: this.values });
    });
    this.newSheet.dom.addEventListener("change", () => this.predict());
    const bar = element("div", { class: "pl-bar" }, this.chooseButton, this.testButton, this.status.dom);
    dom.classList.add("pl-form");
    dom.replaceChildren(...picker, files.fileList(), this.fields, bar, this.message, this.results);

    this.id = id;
    this.state = results.get(id) ?? { firstTests: {} };
    this.offer();
    this.show();
    if (this.state.name && !this.state.file?.isRead) this.describe();
    files.onChange(() => {
      const { name, stamp } = this.state;
      if (!name || stamp === files.stampOf(name)) return;
      if (files.stampOf(name)) return this.start(name);
      this.update({ name: null, file: null, values: null });
    });
  }

  get all() { return Object.entries({ ...this.reading, ...this.picking }); }
  get values() { return { name: this.state.name, ...Object.fromEntries(this.all.map(([key, field]) => [key, field.value])) }; }

  // The whole state is kept for after a reload. A change drops the results unless it brings them,
  // since they must never stay on show beside fields that they were not made from.
  update(changes) {
    const state = this.state = { ...this.state, chosen: undefined, summary: null, report: null, ...changes };
    const outputs = state.report ? [["html", state.report.html]] : state.summary ? [["print", state.summary]] : null;
    results.set(this.id, { ...state, outputs, basis: [] });
    this.show();
  }

  offer() {
    const { file, values } = this.state;
    const options = { sheet: file?.sheets, target: file?.targets, categories: file?.targets, decimal: [] };
    for (const [key, field] of this.all) field.offer(options[key] ?? file?.columns ?? [], values?.[key]);
  }

  show() {
    const { name, file, chosen, summary, report } = this.state;
    this.fields.hidden = !file;
    this.reading.sheet.dom.hidden = !(file?.sheets.length > 1);
    this.chooseButton.hidden = !file?.isRead;
    this.testButton.hidden = !summary;
    setChosen(chosen);
    this.newSheet.dom.hidden = true;
    for (const part of [this.message, this.results, this.predictions]) part.replaceChildren();
    if (!name) this.message.textContent = INVITATION;
    if (report) {
      const link = element("p", { class: "pl-note" }, downloadLink(`${stem(name)}-report.html`, report.page));
      const picker = filePicker("Predict a file", file => this.openNewRows(file));
      this.results.append(link, ...picker, this.newSheet.dom, this.predictions, markup(report.html));
      this.message.textContent = this.state.firstTests[name] === chosen ? "The report is below." : report.retested;
    } else if (summary) {
      this.results.append(element("pre", { class: "pl-summary" }, summary));
      this.message.textContent = "Try other columns freely. Test only once you have settled.";
    }
  }

  // Resolves to the step's result, or to nothing if it failed or the state has changed since.
  async step(name, doing, details = this.values) {
    const { state } = this;
    this.message.textContent = "";
    const result = await this.status.ask(name, details, () => this.status.say(doing));
    if (state !== this.state) return;
    if (result?.problem === undefined) return result;
    this.message.textContent = result.problem;
  }

  async add(file, spared) {
    try {
      return await files.add(file, spared);
    } catch (error) {
      this.message.textContent = `${file.name} was not read. ${error.message}`;
    }
  }

  async open(file) {
    const { state } = this, name = await this.add(file);
    if (name && state === this.state) this.start(name);  // or else a change to its file has just done so
  }

  start(name) {
    this.update({ name, stamp: files.stampOf(name), file: null, values: null });
    this.offer();
    this.describe();
  }

  async describe() {
    const { values } = this, { name, file: before } = this.state;
    this.update({ values, file: before && { ...before, isRead: false } });
    const { state } = this, file = await this.step("describe", `Reading ${name}…`);
    if (file) {
      const target = file.targets.includes(values.target) ? values.target : file.target;
      this.update({ file: { ...file, isRead: true }, values: { ...values, sheet: file.sheet, target } });
      this.offer();
      this.message.textContent = `Read ${name}. Cells can now open it by that name.`;
    } else if (state === this.state) {
      this.fields.hidden = false;
      this.more.open = true;
    }
  }

  async choose() {
    if (this.status.busy) return;
    this.update({ values: this.values });
    const made = await this.step("choose", "Comparing models…");
    if (made) this.update({ chosen: JSON.stringify(this.values), summary: made.summary });
  }

  async report() {
    const report = !this.status.busy && await this.step("report", "Testing…");
    const { name, chosen, summary, firstTests } = this.state;
    if (report) this.update({ chosen, summary, report, firstTests: { [name]: chosen, ...firstTests } });
  }

  async openNewRows(file) {
    this.predictions.replaceChildren();
    this.newRows = await this.add(file, this.state.name);
    this.newSheet.dom.hidden = true;
    const sheets = this.newRows && await this.step("sheets", `Reading ${file.name}…`, { name: this.newRows });
    if (!sheets) return;
    this.newSheet.offer(sheets);
    this.newSheet.dom.hidden = sheets.length < 2;
    await this.predict();
  }

  async predict() {
    this.predictions.replaceChildren();
    const rows = { name: this.newRows, sheet: this.newSheet.value };
    const predicted = await this.step("predict", "Predicting…", { fields: this.values, ...rows });
    if (!predicted) return;
    const link = downloadLink(`${stem(rows.name)}-predictions.csv`, predicted.csv);
    this.predictions.replaceChildren(element("p", { class: "pl-note" }, link, ". Its last column, note, marks rows unlike those fitted."));
  }
}
