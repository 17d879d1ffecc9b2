// The form's fields. Each has `dom`, `value` and `offer(options, value)`.
import { button, element } from "./elements.js";

const labelled = (label, hint, input) =>
  element("label", { class: "pl-field" }, element("span", label, hint ? element("small", hint) : null), input);

export function textField(label, hint) {
  const input = element("input", { type: "text", autocomplete: "off" });
  return { dom: labelled(label, hint, input), get value() { return input.value; }, offer(_, text = "") { input.value = text; } };
}

// `fixed` options come first, each as [words, value].
export function menu(label, hint, ...fixed) {
  const select = element("select");
  let values = [];
  return {
    dom: labelled(label, hint, select),
    get value() { return values[select.selectedIndex] ?? null; },
    offer(names, chosen) {
      const options = [...fixed, ...names.map(name => [name, name])];
      select.replaceChildren(...options.map(([words]) => element("option", words)));
      values = options.map(([, value]) => value);
      select.selectedIndex = Math.max(values.indexOf(chosen), 0);
    },
  };
}

export function tickBoxes(label, hint) {
  const boxes = element("div", { class: "pl-boxes" });
  return {
    dom: element("fieldset", element("legend", label, element("small", hint)), boxes),
    get value() { return [...boxes.querySelectorAll(":checked")].map(box => box.value); },
    offer(names, ticked = []) {
      const box = name => element("input", { type: "checkbox", value: name, checked: ticked.includes(name) || null });
      boxes.replaceChildren(...names.map(name => element("label", box(name), name)));
    },
  };
}

// The input is emptied after each pick, so that a corrected file of the same name can be picked again.
export function filePicker(label, onPick) {
  const input = element("input", { type: "file", hidden: true, "aria-label": label, onchange: async () => {
    if (input.files[0]) await onPick(input.files[0]);
    input.value = "";
  } });
  return [button(label, () => input.click()), input];
}
