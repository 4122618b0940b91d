// Runs before the page is drawn, so that it never flashes in the other theme.
"use strict";

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
}

function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  setTheme(theme);
  try {
    localStorage.setItem("chalkproof-theme", theme);
  } catch {
    // Storage is blocked, so the choice holds for this page only.
  }
}

setTheme(matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
try {
  setTheme(localStorage.getItem("chalkproof-theme") ?? document.documentElement.dataset.theme);
} catch {
  // Storage is blocked, so the system's choice stands.
}
