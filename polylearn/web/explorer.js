// Python computed every frame; this only picks the one that the controls name.
(root => {
  const { pieces, frames, labels } = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const controls = [...root.querySelectorAll(".pl-control")];
  const slots = [...root.querySelectorAll(".pl-marks, .pl-readout")];

  function show() {
    let frame = 0;
    controls.forEach((control, i) => {
      const input = control.querySelector("[type=range], :checked");
      frame = frame * labels[i].length + Number(input.value);
      if (input.type === "range") {
        control.querySelector("output").textContent = labels[i][input.value];
        input.setAttribute("aria-valuetext", labels[i][input.value]);
      }
    });
    slots.forEach((slot, i) => { slot.innerHTML = frames[frame][i].map(piece => pieces[piece]).join(""); });
  }

  for (const button of root.querySelectorAll(".pl-control button")) {
    const slider = button.parentElement.querySelector("input");
    let timer = null;
    const pause = () => { clearInterval(timer); timer = null; button.textContent = "Play"; };
    button.addEventListener("click", () => {
      if (timer) return pause();
      if (slider.value === slider.max) { slider.value = 0; show(); }
      button.textContent = "Pause";
      timer = setInterval(() => {
        slider.stepUp();
        show();
        if (slider.value === slider.max) pause();
      }, Number(button.dataset.interval));
    });
  }
  root.addEventListener("input", show);
  root.querySelectorAll(":disabled").forEach(input => { input.disabled = false; });
})(document.currentScript.parentElement);
