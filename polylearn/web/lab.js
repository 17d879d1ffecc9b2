// Jupyter takes Enter and the arrows for itself, unless their target says not to. The target must
// say so for those keys alone, or it would lose Ctrl+S and Shift+Enter as well.
window.polylearnKeys ??= ({ target, key, shiftKey, ctrlKey, metaKey, altKey }) => {
  if (!target.matches?.(".pl-live *, .polylearn summary")) return;
  const works = target.matches("summary") ? /^Enter$/ : /^Arrow/;
  const plain = !(shiftKey || ctrlKey || metaKey || altKey);
  target.toggleAttribute("data-lm-suppress-shortcuts", plain && works.test(key));
};
window.addEventListener("keydown", window.polylearnKeys, true);
