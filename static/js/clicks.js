// Keeps the second click of a double click from doing harm.

const DOUBLE_CLICK_MS = 700;

// A data-once button makes something and leads to its page, where the second click may land on the same button.
function repeats(button) {
  const { id, at } = JSON.parse(sessionStorage.lastClick ?? "{}");
  return button.matches(".htmx-request") || (id === button.id && Date.now() - at < DOUBLE_CLICK_MS);
}

// Under data-shifts another button takes the place of the one that was pressed: the next step of a lesson, or the next row of a list.
// A touch screen does not count taps in event.detail as a mouse does clicks, so taps are timed.
const DOUBLE_TAP_MS = 400;
let lastTap = -Infinity;

function dropSecondPress(event) {
  if (!event.target.closest?.("[data-shifts] :is(button, a), button[data-shifts]")) return;
  const tapped = event.pointerType === "touch";
  const doubleTap = tapped && event.timeStamp - lastTap < DOUBLE_TAP_MS;
  const secondPress = event.repeat ? event.key === "Enter" : event.detail > 1 || doubleTap;
  if (secondPress) {
    event.preventDefault();
    event.stopPropagation();
  } else if (tapped) {
    lastTap = event.timeStamp;
  }
}
document.addEventListener("click", dropSecondPress, { capture: true });
document.addEventListener("keydown", dropSecondPress, { capture: true });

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
