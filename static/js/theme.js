// Runs before the first paint, so that a chosen theme or size does not flash.
{
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;
  root.toggleAttribute("data-large", localStorage.large === "true");

  document.addEventListener("click", (event) => {
    if (event.target.closest("#large-type")) localStorage.large = root.toggleAttribute("data-large");
    if (!event.target.closest("#theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    if (root.dataset.theme === system) localStorage.removeItem("theme");
    else localStorage.theme = root.dataset.theme;
  });
}
