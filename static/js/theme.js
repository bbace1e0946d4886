// Runs before the first paint, so that a dark page never flashes light.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const theme = localStorage.getItem("termloom-theme") ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.bsTheme = theme;
  };
  apply();
  system.addEventListener("change", apply);
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-switch-theme]")) return;
    const isDark = document.documentElement.dataset.bsTheme === "dark";
    localStorage.setItem("termloom-theme", isDark ? "light" : "dark");
    apply();
  });
}
