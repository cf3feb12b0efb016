// The link to the other language leads to the section being read, or repeats the search.
(() => {
  const link = document.getElementById("switch");
  if (!link) return;
  const headings = [...document.querySelectorAll("article section[id] > :is(h2, h3, h4)")];
  const box = document.querySelector(".bd-search-container input");

  // A heading that was jumped to stays the reader's for as long as it is near the top, or as near
  // as the page can scroll. A short section may have the next heading close behind it.
  const reading = () => {
    const top = (heading) => heading.getBoundingClientRect().top;
    const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const reach = atEnd ? innerHeight : innerHeight / 3;
    const shown = headings.filter((heading) => heading.offsetParent);
    const chosen = shown.find((heading) => heading.parentElement.matches(":target"));
    if (chosen && top(chosen) >= 0 && top(chosen) < reach) return chosen;
    return scrollY ? shown.findLast((heading) => top(heading) < innerHeight / 3) : undefined;
  };
  const aim = () => {
    link.hash = reading()?.parentElement.id ?? "";
    link.search = box?.value ? new URLSearchParams({ q: box.value }) : "";
  };
  for (const event of ["pointerenter", "pointerdown", "focus", "click"]) link.addEventListener(event, aim);
})();
