addEventListener("DOMContentLoaded", () => {
  // Most hosts serve a notebook as text, which the browser would show instead of saving.
  for (const link of document.querySelectorAll("a.btn-download-source-button")) link.download = "";

  // The theme leaves a page's contents open, over the section that was chosen from them.
  for (const menu of document.querySelectorAll("#pst-secondary-sidebar-modal")) {
    menu.addEventListener("click", ({ target }) => {
      const link = target.closest("a");
      if (!link) return;
      menu.addEventListener("close", () => location.replace(link.href), { once: true });
      menu.close();
    });
  }

  // A search result that names no section opens at the first that has the words, best in its heading.
  const query = /search\.html\?/.test(document.referrer) && new URL(document.referrer).searchParams.get("q");
  if (query && !location.hash) {
    const words = query.toLowerCase().split(/\s+/).map(word => word.replace(/s$/, ""));
    const [found] = ["article :is(h1, h2, h3)", "article section p"]
      .flatMap(parts => [...document.querySelectorAll(parts)])
      .filter(part => words.every(word => part.textContent.toLowerCase().includes(word)));
    if (found) location.replace(`#${found.closest("section").id}`);
  }

  // A search excerpt quotes the page's own words: no menus, formulas' source, outputs or answers.
  if (typeof Search === "undefined") return;
  Search.htmlToText = (html, anchor) => {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    article.querySelectorAll(".headerlink, script, style, .cell_output, div.math").forEach(part => part.remove());
    article.querySelectorAll("span.math").forEach(tex => { tex.textContent = tex.textContent.replace(/\\[()]|\\text|[\\{}]/g, ""); });
    return (anchor && article.querySelector(anchor) || article).textContent.replace(/\s+/g, " ");
  };
});

// A formula that is wider than the page is set smaller, down to a size that can still be read.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const observer = new ResizeObserver(entries => requestAnimationFrame(() => {
    for (const { target } of entries) {
      const formula = target.querySelector("mjx-math");
      if (!formula) continue;
      formula.style.fontSize = "";
      const share = (target.clientWidth - 8) / formula.offsetWidth;
      if (share < 1) formula.style.fontSize = `${100 * Math.max(share, 0.6)}%`;
    }
  }));
  document.querySelectorAll("div.math").forEach(block => observer.observe(block));
});

// Paper is white, whatever the theme on the screen.
{
  const { dataset } = document.documentElement;
  let onScreen;
  const printing = now => {
    if (now) { onScreen ??= dataset.theme; dataset.theme = "light"; }
    else if (onScreen) { dataset.theme = onScreen; onScreen = undefined; }
  };
  addEventListener("beforeprint", () => printing(true));
  addEventListener("afterprint", () => printing(false));
  matchMedia("print").addEventListener("change", ({ matches }) => printing(matches));
}
