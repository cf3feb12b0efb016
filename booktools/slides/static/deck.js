// Fits each slide's type to its content, and then hands the slides to reveal.js.
(async () => {
  const deck = document.querySelector(".deck");
  const FIGURE = ".explorer, .handle";
  const asked = new URLSearchParams(location.search);
  const slides = [...deck.querySelectorAll(".slides > section")];
  slides.forEach((slide, n) => slide.querySelectorAll(".twin").forEach((link) => (link.hash = `/${n + 1}`)));

  const isFull = (frame) =>
    [frame, ...frame.querySelectorAll(".content, .column")].some(
      (part) => part.scrollHeight > part.clientHeight + 3,
    ) || [...frame.querySelectorAll(".tabular")].some((part) => part.scrollWidth > part.clientWidth + 1);

  deck.getBoundingClientRect(); // laying the slides out asks for their fonts
  await document.fonts.ready;
  let full = [...deck.querySelectorAll(".frame")];
  for (let tenths = 9; tenths >= 0 && (full = full.filter(isFull)).length; tenths--) {
    for (const frame of full) frame.style.setProperty("--room", tenths / 10);
  }

  for (const board of deck.querySelectorAll(".handle")) {
    const { clientWidth, clientHeight } = board.parentElement;
    board.style.setProperty("--scale", Math.min(clientWidth / board.offsetWidth, clientHeight / board.offsetHeight));
  }

  // The speaker's view shows the deck in small frames, which it calls receivers.
  const phone = matchMedia("(max-width: 600px) and (orientation: portrait)").matches && !asked.has("receiver");
  if (phone || asked.has("print-pdf")) {
    deck.classList.toggle("phone", phone);
    slides[parseInt(location.hash.slice(2)) - 1]?.scrollIntoView();
  } else {
    // A clicker sends PageDown or an arrow. So a figure that the mouse has touched gives the keys
    // back, and one that was reached by Tab keeps all but PageDown and PageUp.
    const leaveFigure = () => document.activeElement.closest(FIGURE) && document.activeElement.blur();
    addEventListener("pointerup", () => setTimeout(leaveFigure), true);
    addEventListener("keydown", (event) => event.key.startsWith("Page") && turn(event), true);
    const turn = (event) => {
      event.preventDefault();
      event.stopPropagation();
      leaveFigure();
      event.key === "PageDown" ? Reveal.next() : Reveal.prev();
    };

    // The speaker's window has neither our address nor the styles of our formulas.
    const styles = `<link rel="stylesheet" href="${document.querySelector("link[href$='mathjax.css']").href}">`;
    for (const notes of deck.querySelectorAll("aside.notes")) {
      notes.querySelectorAll("a").forEach((link) => Object.assign(link, { href: link.href, target: "_blank" }));
      notes.parentElement.dataset.notes = styles + notes.innerHTML.replaceAll("\n", "");
      notes.remove();
    }

    deck.classList.add("reveal");
    await Reveal.initialize({
      width: 1280,
      height: 720,
      margin: 0,
      minScale: 0.05,
      maxScale: 6,
      center: false,
      controls: false,
      hash: true,
      hashOneBasedIndex: !asked.has("receiver"), // the speaker's view counts from 0
      fragmentInURL: false,
      navigationMode: "linear",
      transition: "none",
      scrollActivationWidth: null,
      defaultTiming: 120,
      keyboardCondition: () => !document.activeElement.closest(FIGURE),
      plugins: [RevealNotes],
    });
  }
  deck.dataset.ready = "";
})();
