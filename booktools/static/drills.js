// Drills: fetch a problem when it is opened, and mark it as mlcore/practice/marking.py does.
// Every word that is shown comes with the problem, from booktools/drills.py.
(() => {
  const folder = new URL("drills/", document.currentScript.src);

  const judge = (part, answer, { TOLERANCE, ROUNDING, PLAIN, NUMBER, THOUSANDS }) => {
    const { comments } = part;
    const plain = (text) =>
      [...text].map((letter) => PLAIN[letter] ?? letter).join("").replace(/^ +| +$/g, "").toLowerCase();
    const agrees = (given, value) => {
      const twoPlaces = Math.abs(100 * given - Math.round(100 * given)) < ROUNDING;
      const allowed = Math.max(TOLERANCE * Math.max(1, Math.abs(value)), 0.005 * twoPlaces);
      return Math.abs(given - value) <= allowed + ROUNDING;
    };
    const text = plain(answer);
    if (!text) return [false, comments.blank];
    if (part.spellings.length) {
      const right = new Map(part.spellings).get(text);
      if (right === undefined) return [false, comments.unread];
      return [right, right ? comments.right : comments.wrong];
    }
    const found = text.match(NUMBER);
    if (!found) return [false, comments.unread];
    if (text.match(THOUSANDS)) return [false, comments.comma];
    const [above, below] = [found[1] + found[2], found[3] ?? "1"].map((each) => Number(each.replace(",", ".")));
    if (below === 0) return [false, comments.unread];
    const given = above / below / (found[4] ? 100 : 1);
    if (agrees(given, part.answer)) return [true, comments.right];
    return [false, part.mistakes.find(([, value]) => agrees(given, value))?.[0] ?? comments.wrong];
  };

  const field = ({ letter, asks }) => `
    <label>
      <span>(${letter}) ${asks}</span>
      <input name="${letter}" autocomplete="off" autocapitalize="off" spellcheck="false">
      <output></output>
    </label>`;

  const show = (fold, seed, { text, parts, working, words, rules }) => {
    const form = document.createElement("form");
    form.innerHTML = `${text}${parts.map(field).join("")}
      <p class="drill-controls">
        <button>${words.mark}</button> <button type="button">${words.another}</button> <output></output>
      </p>
      <details class="drill-working"><summary>${words.working}</summary>${working}</details>
      <p class="drill-source">${words.source}</p>`;
    const total = form.querySelector(".drill-controls output");
    const tell = (input, verdict, comment) => {
      input.parentElement.dataset.verdict = verdict;
      input.nextElementSibling.value = comment;
    };
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      let score = 0;
      for (const part of parts) {
        const input = form.elements[part.letter];
        const [right, comment] = judge(part, input.value, rules);
        tell(input, right ? "right" : "wrong", comment);
        score += right;
      }
      total.value = words.scores[score];
    });
    form.addEventListener("input", ({ target }) => tell(target, "", (total.value = "")));
    form.querySelector("[type=button]").addEventListener("click", async () => {
      await load(fold, (seed % fold.dataset.count) + 1);
      fold.firstElementChild.focus();
    });
    return form;
  };

  const load = (fold, seed) =>
    new Promise((done) => {
      const script = document.createElement("script");
      const finish = (content) => {
        while (fold.childNodes.length > 1) fold.lastChild.remove();
        fold.append(content);
        script.remove();
        done();
      };
      script.src = new URL(`${fold.dataset.topic}-${seed}.js`, folder);
      script.onload = () => finish(show(fold, seed, script.drill));
      script.onerror = () => finish(fold.dataset.failed);
      document.head.append(script);
    });

  for (const fold of document.querySelectorAll("details.drill")) {
    fold.addEventListener("toggle", () => fold.open && !fold.querySelector("form") && load(fold, 1));
  }
})();
