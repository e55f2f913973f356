// Keeps the second click of a double click from doing harm.

const DOUBLE_CLICK_MS = 700;

// A data-once button makes something and leads to its page, where the second click may land on the same button.
function repeats(button) {
  const { id, at } = JSON.parse(sessionStorage.lastClick ?? "{}");
  return button.matches(".htmx-request") || (id === button.id && Date.now() - at < DOUBLE_CLICK_MS);
}

document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest?.("[data-once]");
    // Stop takes the place of Send.
    const stopsByAccident = event.detail > 1 && event.target.closest?.("#stop");
    if (stopsByAccident || (button && repeats(button))) event.stopPropagation();
    else if (button) sessionStorage.lastClick = JSON.stringify({ id: button.id, at: Date.now() });
  },
  { capture: true },
);
