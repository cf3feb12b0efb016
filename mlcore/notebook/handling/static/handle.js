// Shows the table of states that mlcore.notebook.handle writes. A notebook runs this once a figure.
(() => {
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const least = (items, cost) => {
    const costs = items.map(cost);
    const lowest = costs.reduce((a, b) => Math.min(a, b), Infinity);
    return lowest < Infinity ? costs.indexOf(lowest) : null;
  };
  const distance = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

  // A notebook holds the table itself. The site keeps it in a script, which file:// can load.
  async function fetchTable(root) {
    const packed = root.dataset.states ?? await new Promise((resolve, onerror) => {
      const onload = ({ target }) => resolve(target.states);
      document.head.append(Object.assign(document.createElement("script"), { src: root.dataset.src, onload, onerror }));
    });
    const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
    return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  function wire(root, { parts, states, places, placed, start }) {
    const all = (selector) => [...root.querySelectorAll(selector)];
    const [svg] = all("svg"), [status] = all(".handle-status"), [undo, reset] = all(".handle-back button");
    const grips = all(".handle-grip"), choices = all(".handle-choices button");
    const colors = grips.map((_, j) => root.style.getPropertyValue(`--color-${j}`));
    const first = { state: 0, chosen: start }; // `chosen` holds the place where each grip was put
    const past = [];
    let now = first;

    const put = (grip, [x, y]) => (grip.style.cssText = `--x:${x};--y:${y}`);
    // The table has grips in the order of their places, and each keeps its own colour.
    const rank = (j) => now.chosen.filter((place) => place < now.chosen[j]).length;
    const where = (j) => states[now.state][4][rank(j)];

    function show(next) {
      now = next;
      const [marks, lines, faces, targets] = states[now.state];
      svg.firstChild.innerHTML = marks.map((n) => parts[n]).join("");
      status.replaceChildren(...lines.map((n) => Object.assign(document.createElement("div"), { textContent: parts[n] })));
      choices.forEach((button, n) => {
        const [label, value, share] = parts[faces[n]];
        [button.firstChild.textContent, button.lastChild.textContent] = [label, value];
        button.style.setProperty("--share", share);
        button.ariaDisabled = targets[n] === null;
      });
      grips.forEach((grip, j) => {
        put(grip, where(j));
        root.style.setProperty(`--color-${rank(j)}`, colors[j]);
        Object.assign(grip, { ariaValueNow: now.chosen[j], ariaValueText: places[now.chosen[j]][1] });
      });
      undo.ariaDisabled = !past.length;
      reset.ariaDisabled = now === first;
    }
    function go(next, remember = true) {
      if (remember) past.push(now);
      show(next);
    }
    // Puts grip j on the free place of least cost, and tells whether that changed anything.
    function move(j, cost, remember) {
      const taken = now.chosen.filter((_, other) => other !== j);
      const place = least(places, ([at], n) => (taken.includes(n) ? Infinity : cost(at)));
      if (place === null) return false;
      const chosen = now.chosen.with(j, place);
      const state = placed[chosen.toSorted((a, b) => a - b)];
      if (state === now.state) return false;
      go({ state, chosen }, remember);
      return true;
    }
    function pointed({ clientX, clientY }) {
      const box = svg.getBoundingClientRect(), { width, height } = svg.viewBox.baseVal;
      const within = (share) => Math.min(Math.max(share, 0.03), 0.97);
      return [width * within((clientX - box.left) / box.width), height * within((clientY - box.top) / box.height)];
    }

    const press = (button, action) => button.addEventListener("click", () => button.ariaDisabled === "true" || action());
    choices.forEach((button, n) => press(button, () => go({ ...now, state: states[now.state][3][n] })));
    press(undo, () => show(past.pop()));
    press(reset, () => go(first));

    // A tap on the scene fetches the nearest grip, for those who cannot drag.
    svg.addEventListener("click", (event) => {
      const to = pointed(event), j = least(grips, (_, each) => distance(where(each), to));
      if (j !== null) move(j, (at) => distance(at, to));
    });

    grips.forEach((grip, j) => {
      let drag;
      grip.addEventListener("pointerdown", (event) => {
        if (event.button) return;
        drag = { offset: pointed(event).map((value, axis) => where(j)[axis] - value), moved: false };
        grip.setPointerCapture(event.pointerId);
        grip.classList.add("held");
        status.ariaBusy = true; // a screen reader waits for the end of the drag
      });
      grip.addEventListener("pointermove", (event) => {
        if (!drag) return;
        const to = pointed(event).map((value, axis) => value + drag.offset[axis]);
        if (move(j, (at) => distance(at, to), !drag.moved)) drag.moved = true;
        put(grip, to);
      });
      grip.addEventListener("lostpointercapture", () => {
        drag = null;
        grip.classList.remove("held");
        status.ariaBusy = false;
        put(grip, where(j));
      });
      grip.addEventListener("keydown", (event) => {
        if (!ARROWS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        event.stopPropagation(); // the theme and the decks turn the page on these keys
        const [u, v] = ARROWS[event.key];
        for (let n = 0; n < (event.shiftKey ? 5 : 1); n++) {
          const [x0, y0] = where(j);
          const cost = ([x, y]) => {
            const ahead = (x - x0) * u + (y - y0) * v, aside = Math.abs((x - x0) * v - (y - y0) * u);
            return ahead > 0 && aside <= ahead ? ahead + aside : Infinity; // within 45° of the arrow
          };
          move(j, cost, n === 0);
        }
      });
    });

    // Only the keyboard gives focus, so after a click or a touch the keys still turn the page.
    root.addEventListener("mousedown", (event) => event.target.closest(".handle-scene, button") && event.preventDefault());
    root.addEventListener("pointerdown", () => root.querySelector(":focus")?.blur());
    root.addEventListener("keydown", (event) => {
      if (event.target.matches("button") && [" ", "Enter"].includes(event.key)) event.stopPropagation();
    });
    for (const part of [...grips, ...all("button")]) part.dataset.preventSwipe = "";
    show(first);
    root.classList.add("ready");
  }

  const nearing = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearing.unobserve(target);
      fetchTable(target).then((table) => wire(target, table));
    }
  }, { rootMargin: "600px" });
  for (const root of document.querySelectorAll("div.handle")) {
    if (!root.watched) nearing.observe(root);
    root.watched = true;
  }
})();
