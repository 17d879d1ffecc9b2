// Starts reveal.js, and makes the lesson's explorers and quiz work at the front of a room.
const SMALLEST_TEXT = 14;

// MathJax loads next, and reads this. It looks only where the build put a formula.
window.MathJax = {
  startup: { elements: [".math"], pageReady: () => MathJax.startup.defaultPageReady().then(fit) },
};

// An explorer fills this frame, and a finger that drags its slider does not turn the page.
for (const view of document.querySelectorAll(".pl-view")) {
  view.closest(".part").classList.add("pl-frame");
  view.closest(".part").toggleAttribute("data-prevent-swipe");
}

// A figure's rows of panels share the height of the slide.
for (const part of document.querySelectorAll(".part:has(.pl-panels)")) {
  part.style.setProperty("--rows", part.querySelectorAll(".pl-panels").length);
}

// Labels that suit a page are small on a wall. In a narrower face they can grow where they stand.
const LARGER_LABELS = `<style>text {
  font-family: Arial, Helvetica, "DejaVu Sans Condensed", sans-serif !important; font-size-adjust: .64;
}</style>`;
for (const picture of document.querySelectorAll(".pl-panels > img")) {
  picture.src = picture.src.replace("%3Cdefs%3E", defs => defs + encodeURIComponent(LARGER_LABELS));
}

// After the vote, the next step opens the right answer.
for (const question of document.querySelectorAll(".pl-question")) {
  question.closest("section").insertAdjacentHTML("beforeend", '<span class="fragment answer"></span>');
}

function showAnswer({ fragment, type }) {
  if (!fragment.matches(".answer")) return;
  fragment.parentElement.querySelector(".pl-option:has(.pl-right)").open = type === "fragmentshown";
}

// Text shrinks until the slide holds it within its margins. An explorer fits itself to what is left.
function fit() {
  const slide = Reveal.getCurrentSlide();
  if (!slide) return;
  const next = slide.querySelector(".fragment:not(.visible)");
  for (const frame of slide.querySelectorAll(".pl-frame")) frame.classList.toggle("pl-awaited", frame === next);
  slide.style.fontSize = "";
  const style = getComputedStyle(slide), floor = slide.clientHeight - parseFloat(style.paddingBottom) + 1;
  const spills = part => part.offsetTop + part.offsetHeight > floor
    || !part.matches(".pl-frame") && part.scrollWidth > part.clientWidth + 1;
  let size = parseFloat(style.fontSize);
  while (size > SMALLEST_TEXT && [...slide.children].some(spills)) slide.style.fontSize = `${--size}px`;
}

// A control keeps the keys that work it. A presenter's clicker still turns the page.
addEventListener("keydown", event => {
  const { key, target } = event;
  const works = target.matches("input") ? /^(Arrow|Home|End)/ : target.matches("[open] > *") ? /^Enter$/ : /^( |Enter)$/;
  if (!target.matches(".slides :is(input, button, summary)") || /^(Tab|Shift)$/.test(key)) return;
  if (works.test(key)) event.stopPropagation();
  else target.blur();
}, true);
// A choice that was made with the mouse is finished, so the keys go back to turning pages.
addEventListener("click", ({ detail }) => {
  if (detail) setTimeout(() => document.querySelector(".slides :focus:not([type=range])")?.blur());
});
addEventListener("toggle", fit, true);
addEventListener("load", fit);

Reveal.initialize({
  width: 1280, height: 720, margin: 0.02, maxScale: 4, center: false, display: "flex", transition: "none",
  hash: true, slideNumber: "c/t", controlsTutorial: false, scrollActivationWidth: 0, postMessage: false,
});
for (const name of ["fragmentshown", "fragmenthidden"]) Reveal.on(name, showAnswer);
for (const name of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(name, fit);
