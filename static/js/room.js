// Tells a participant of a broadcast, and keeps the presenter's choice of one current.
import { $, on } from "./dom.js";

const POLL_MS = 2000;

// Each broadcast is announced once in a tab. The dot on Follow stays for as long as it lasts.
function announce(id) {
  const following = $("to-follow").matches("[aria-current]");
  document.body.toggleAttribute("data-on-air", Boolean(id));
  if (!id) sessionStorage.removeItem("announced");
  if (id && following) sessionStorage.announced = id;
  $("broadcast-began").togglePopover(Boolean(id) && sessionStorage.announced !== id);
  $("not-now").onclick = () => (sessionStorage.announced = id);
}

// The presenter may have started or ended it in another tab.
let known;
function redrawIfChanged(id) {
  if (known !== undefined && id !== known) document.dispatchEvent(new Event("revised"));
  known = id;
}

async function watch(tell) {
  try {
    const response = document.hidden ? null : await fetch("/broadcast", { redirect: "manual" });
    if (response) tell(response.ok ? (await response.json()).id : "");
  } catch {
    // the network may be back for the next poll
  }
  setTimeout(watch, POLL_MS, tell);
}
if ($("broadcast-began")) watch(announce);
if ($("broadcast")) watch(redrawIfChanged);

// Once a list has been used, a redraw no longer moves its selection.
let broadcastShown;
on("htmx:after:settle", "#broadcast-choice", (list) => {
  const broadcast = list.querySelector("[selected]")?.value ?? "";
  if (broadcast !== broadcastShown) list.value = broadcastShown = broadcast;
});
