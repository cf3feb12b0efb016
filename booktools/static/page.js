// What folds and unfolds on a page, and the list of contents.
(() => {
  const each = (selector, action) => document.querySelectorAll(selector).forEach(action);

  // Solutions unfold from their title, and checks from their tick.
  const show = (part, open) => {
    part.classList.toggle("open", open);
    const control = part.matches(".dropdown")
      ? part.querySelector(".admonition-title")
      : document.querySelector(`.tick[aria-controls="${part.id}"]`);
    control.setAttribute("aria-expanded", open);
    control.dataset.action = open ? gettext("Hide") : gettext("Show");
  };
  const flip = (part) => show(part, !part.classList.contains("open"));
  each(".tick", (tick) => {
    tick.addEventListener("click", () => flip(document.getElementById(tick.getAttribute("aria-controls"))));
  });
  each(".admonition.dropdown > .admonition-title", (title) => {
    Object.assign(title, { role: "button", tabIndex: 0 });
    show(title.parentElement, false);
    title.addEventListener("click", (event) => {
      event.preventDefault(); // the title holds a link to the exercise just above
      flip(title.parentElement);
    });
    title.addEventListener("keydown", (event) => {
      if (["Enter", " "].includes(event.key)) {
        event.preventDefault();
        flip(title.parentElement);
      }
    });
  });

  // A figure with sliders can fill the screen.
  each(".explorer", (explorer) => {
    const button = Object.assign(document.createElement("button"), { textContent: gettext("Enlarge") });
    const enlarge = () => {
      button.textContent = explorer.classList.toggle("enlarged") ? gettext("Close") : gettext("Enlarge");
    };
    button.addEventListener("click", enlarge);
    explorer.querySelector("img").addEventListener("click", enlarge);
    explorer.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && explorer.classList.contains("enlarged")) enlarge();
    });
    explorer.append(button);
  });

  // A page has the styles of its own formulas' glyphs. A drill, which is fetched, may need any.
  const glyphs = Object.assign(document.createElement("link"), {
    rel: "stylesheet",
    href: new URL("mathjax-glyphs.css", document.currentScript.src),
  });
  each(".drill", (drill) => drill.addEventListener("toggle", () => glyphs.isConnected || document.head.append(glyphs)));

  // A link into something folded unfolds it.
  const reveal = () => {
    const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    let folded = false;
    for (let part = target; part; part = part.parentElement) {
      if (part.matches(".admonition.dropdown, .check-panel")) show(part, (folded = true));
    }
    if (folded) (target.matches(".check-panel") ? target.previousElementSibling : target).scrollIntoView();
  };
  addEventListener("hashchange", reveal);
  reveal();

  // The contents follow the scroll, and on a phone they close once an entry is chosen.
  const links = [...document.querySelectorAll("#pst-page-toc-nav a[href^='#']")];
  const sections = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  const follow = () => {
    const current = sections.findLastIndex((each) => each?.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, n) => link.classList.toggle("current", n === current));
  };
  addEventListener("scroll", follow, { passive: true });
  each("dialog", (dialog) => {
    dialog.addEventListener("click", (event) => event.target.closest("a[href^='#']") && dialog.close());
  });
})();

// Print in the light theme, and with the pictures that have not been scrolled to yet.
addEventListener("beforeprint", () => {
  const { theme } = document.documentElement.dataset;
  document.documentElement.dataset.theme = "light";
  addEventListener("afterprint", () => (document.documentElement.dataset.theme = theme), { once: true });
  for (const picture of document.images) picture.loading = "eager";
});
