addEventListener("DOMContentLoaded", () => {
  // Most hosts serve a notebook as text, which the browser would show instead of saving.
  for (const link of document.querySelectorAll("a.btn-download-source-button")) link.download = "";
});
