// Jupyter takes Enter and the arrows for itself, unless their target says not to. The target must
// say so for those keys alone, or it would lose Ctrl+S and Shift+Enter as well.
window.polylearnKeys ??= ({ target, key, shiftKey, ctrlKey, metaKey, altKey }) => {
  if (!target.matches?.(".pl-live *, .polylearn summary")) return;
  const works = target.matches("summary") ? /^Enter$/ : /^Arrow/;
  const plain = !(shiftKey || ctrlKey || metaKey || altKey);
  target.toggleAttribute("data-lm-suppress-shortcuts", plain && works.test(key));
};
window.addEventListener("keydown", window.polylearnKeys, true);

// If the server dies, nobody tells the widget. Only the circle in the notebook's toolbar knows, and
// a narrow window moves that to a pop-up. A style that watched it with :has() would restyle the
// whole page whenever the kernel got busy, and so double every explorer's delay.
window.polylearnWatch ??= new MutationObserver(changes => {
  for (const { target } of changes) {
    if (!target.matches(".jp-Notebook-ExecutionIndicator")) continue;
    const lost = ["connecting", "disconnected"].includes(target.dataset.status);
    (target.closest(".jp-NotebookPanel") ?? document.body).classList.toggle("pl-lost", lost);
    if (!lost) document.body.classList.toggle("pl-lost", false);
  }
});
window.polylearnWatch.observe(document.body, { subtree: true, attributeFilter: ["data-status"] });
