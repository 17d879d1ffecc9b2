// A browser may clear a site's storage unless it has promised not to. Safari does, after a week with no visit.
import { button, download, element } from "./elements.js";
import * as work from "./work.js";

const reminder = element(
  "aside", { class: "pl-reminder", "aria-label": "Keep your work" },
  element("span", { role: "status" }, "This browser may forget your work."),
  button("Save all my work", saveToFile, { class: "pl-run" }),
  button("Later", () => reminder.remove()),
);

export function saveToFile() {
  download("polylearn-work.json", work.asFile());
  reminder.remove();
}

// Call this when the reader finishes something. Firefox asks them about the promise, and they may never answer.
export async function remindToSave() {
  if (await navigator.storage?.persisted?.()) return;
  if (!reminder.isConnected) document.body.append(reminder);
  if (await navigator.storage?.persist?.()) reminder.remove();
}
