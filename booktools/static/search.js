// Search: rank the sections of sections.js on the search page, and mark the term on arrival.
(() => {
  const parameters = new URLSearchParams(location.search);
  const HAN = /\p{sc=Han}/u;
  const BETWEEN_WORDS = /[\s\-–]+|(?<=\p{sc=Han})(?!\p{sc=Han})|(?<!\p{sc=Han})(?=\p{sc=Han})/u;

  // A term matches with or without hyphens, in British or American spelling, and from the start
  // of a word. A short one, such as EM, must be the whole word. Chinese matches anywhere,
  // with or without a space between it and Latin letters.
  const patternOf = (query) => {
    const words = query.normalize("NFKC").toLowerCase().split(BETWEEN_WORDS).filter(Boolean);
    const spelt = words.map((word) =>
      word
        .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
        .replace(/['’]/g, "['’]?")
        .replace(/([iy])[sz](?=e|a|i)/g, "$1[sz]")
        .replace(/(?<=\w\w)ou?r/g, "ou?r")
        .replace(/(?<=\w{3}[^sia])s$/, "s?"),
    );
    const start = /^\w/.test(words[0]) ? "(?<![a-z])" : "";
    const end = /^[a-z]{1,3}$/.test(words.at(-1)) ? "s?(?![a-z])" : "";
    return new RegExp(start + spelt.join("[\\s\\-–]*") + end, "gi");
  };

  // How much of a name the term covers, from 0 to 1.
  const cover = (pattern, names = []) =>
    Math.max(0, ...names.map((name) => (name.match(pattern)?.[0].length ?? 0) / name.length));

  const score = (section, pattern) => {
    const term = cover(pattern, section.terms);
    const title = cover(pattern, [section.title]);
    const uses = section.text.match(pattern)?.length ?? 0;
    const sum =
      (term === 1 ? 1000 : term && 60 + 100 * term) +
      (title && 40 + 100 * title) +
      80 * cover(pattern, section.bold) +
      Math.min(uses, 15);
    return section.minor ? sum / 20 : sum;
  };

  const mark = (root, pattern) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const text of texts.filter((each) => !each.parentElement.closest("script, pre"))) {
      for (const found of [...text.data.matchAll(pattern)].reverse()) {
        const range = new Range();
        range.setStart(text, found.index);
        range.setEnd(text, found.index + found[0].length);
        range.surroundContents(document.createElement("mark"));
      }
    }
  };

  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  const result = (section, query, pattern) => {
    const length = document.documentElement.lang === "en" ? 240 : 120;
    const from = Math.max(0, section.text.search(pattern) - 0.3 * length);
    const excerpt = section.text.slice(from, from + length).replace(from ? /^\w*\W/ : /^/, "");
    const href = section.url.replace("#", `?found=${encodeURIComponent(query)}#`);
    const item = element(
      "li",
      {},
      element("a", { href }, `${section.number ?? ""} ${section.title}`.trim()),
      element("small", {}, section.page),
      element("p", {}, `${from ? "… " : ""}${excerpt} …`),
    );
    mark(item, pattern);
    return item;
  };

  const ranked = (patterns) =>
    SECTIONS.map((section) => [section, patterns.map((pattern) => score(section, pattern))])
      .filter(([, scores]) => scores.every(Boolean))
      .map(([section, scores]) => [section, scores.reduce((a, b) => a + b)])
      .sort((a, b) => b[1] - a[1])
      .map(([section]) => section);

  // Chinese is typed without spaces. It is cut at the glossary's terms, longest first, and what
  // lies between them where the browser finds words. A lone character there is only grammar.
  const wordsOf = (query) => {
    const terms = SECTIONS.flatMap((section) => section.terms ?? []).filter((term) => /^\p{sc=Han}+$/u.test(term));
    const known = new RegExp(`(${terms.sort((a, b) => b.length - a.length).join("|") || "$^"})`);
    const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
    const cut = (part, n) =>
      n % 2 || !HAN.test(part)
        ? [part]
        : [...segmenter.segment(part)].map((each) => each.segment).filter((word) => word.length > 1);
    const parts = query.replace(/[，。、；：？！（）“”]/g, " ").split(BETWEEN_WORDS);
    return parts.flatMap((part) => part.split(known).flatMap(cut)).filter(Boolean);
  };

  const search = (typed) => {
    const query = typed.replace(/^[\s\-–]+|[\s\-–]+$/g, "").slice(0, 100);
    let found = query ? ranked([patternOf(query)]) : [];
    let shown = query;
    const words = found.length ? [] : wordsOf(query); // no phrase of the book: look for all its words
    if (words.length) {
      found = ranked(words.map(patternOf));
      shown = words.reduce((a, b) => (b.length > a.length ? b : a));
    }
    const items = found.slice(0, 40).map((section) => result(section, shown, patternOf(shown)));
    document.getElementById("search-results").replaceChildren(...items);
    const counts = [gettext("No sections found."), gettext("1 section found."), gettext("{count} sections found.")];
    const status = counts[Math.min(found.length, 2)].replace("{count}", found.length);
    document.getElementById("search-status").textContent = query && status;
  };

  const box = document.querySelector(".bd-search-container input");
  if (box) {
    box.value = parameters.get("q") ?? "";
    box.addEventListener("input", () => search(box.value));
    box.focus();
    search(box.value);
  }
  const section = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (section && parameters.get("found")?.match(/[^\s\-–]/)) mark(section, patternOf(parameters.get("found")));
})();
