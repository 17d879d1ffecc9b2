// The line that says what Python is doing for a cell or a form, with its Stop button.
import { button, element } from "./elements.js";
import { Stopped, ask, stop } from "./python.js";

export class Status {
  jobs = 0;
  words = element("span", { role: "status" });
  progress = element("progress", { max: "100", "aria-label": "Loading Python", hidden: true });
  stopButton = button("Stop", () => stop(), { hidden: true });
  dom = element("span", { class: "pl-status" }, this.stopButton, this.progress, this.words);

  // `home` takes the focus when the Stop button goes.
  constructor(home) { this.home = home; }

  get busy() { return this.jobs > 0; }

  say(text) { if (this.words.textContent !== text) this.words.textContent = text; }

  // Resolves to the job's result, or to undefined if it was stopped or Python failed.
  ask(name, details, hear = () => {}) {
    return this.during(() => {
      this.say("Waiting for Python…");
      return ask(name, details, (kind, ...more) => {
        this.progress.hidden = kind !== "loading";
        if (kind !== "loading") return hear(kind, ...more);
        this.progress.value = more[0];
        this.say(more[0] < 100 ? "Loading Python…" : "Starting Python…");
      });
    });
  }

  // Offers Stop for as long as the task takes.
  async during(task) {
    this.jobs++;
    this.stopButton.hidden = false;
    try {
      const result = await task();
      this.say("");
      return result;
    } catch (error) {
      this.say(error instanceof Stopped ? "Stopped." : `${error.message} Your work is kept, and you can try again.`);
    } finally {
      this.jobs--;
      if (document.activeElement === this.stopButton) this.home.focus();
      this.stopButton.hidden = !this.busy;
      this.progress.hidden = true;
    }
  }
}
