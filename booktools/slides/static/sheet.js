// Chooses the largest type, from 11 pt down to 8.5, at which the sheet prints on two pages.
(async () => {
  const sheet = document.querySelector("main");
  document.querySelector("nav button").addEventListener("click", () => print());

  sheet.getBoundingClientRect(); // laying the sheet out asks for its fonts
  await document.fonts.ready;
  sheet.classList.add("paper"); // one printed column wide, so the others lie to its right
  for (let points = 11; points >= 8.5; points -= 0.25) {
    sheet.style.setProperty("--size", `${points}pt`);
    if (sheet.scrollWidth < 4.7 * sheet.clientWidth) break;
  }
  sheet.classList.remove("paper");
  sheet.dataset.ready = "";
})();
