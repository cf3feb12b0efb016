// Wires the range inputs that mlcore.notebook.explore writes to its pre-drawn frames.
for (const explorer of document.querySelectorAll(".explorer")) {
  const frames = JSON.parse(explorer.querySelector("script").textContent);
  const sliders = explorer.querySelectorAll("input");
  const show = () => {
    let frame = 0; // the last slider varies fastest
    for (const slider of sliders) {
      const ticks = JSON.parse(slider.dataset.ticks);
      frame = frame * ticks.length + slider.valueAsNumber;
      slider.nextElementSibling.textContent = ticks[slider.value];
      slider.setAttribute("aria-valuetext", ticks[slider.value]);
    }
    explorer.querySelector("img").src = frames[frame];
  };
  explorer.addEventListener("input", show);
  // The theme turns the page on the arrow keys.
  explorer.addEventListener("keydown", (event) => event.stopPropagation());
  // The other frames are fetched when the reader reaches for a slider.
  const fetchAll = () => (explorer.fetched ??= frames.map((src) => Object.assign(new Image(), { src })));
  explorer.addEventListener("pointerenter", fetchAll);
  explorer.addEventListener("focusin", fetchAll);
}
