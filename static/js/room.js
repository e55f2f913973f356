// Tells a participant of a broadcast, and keeps the presenter's choice of one current.
import { $, on } from "./dom.js";

const POLL_MS = 2000;

// Each broadcast is announced once in a tab. The dot on Follow stays for as long as it lasts.
async function lookForBroadcast() {
  const response = await fetch("/broadcast", { redirect: "manual" });
  const { id } = response.ok ? await response.json() : {};
  const following = $("to-follow").matches("[aria-current]");
  document.body.toggleAttribute("data-on-air", Boolean(id));
  if (!id) sessionStorage.removeItem("announced");
  if (id && following) sessionStorage.announced = id;
  $("broadcast-began").togglePopover(Boolean(id) && sessionStorage.announced !== id);
  $("not-now").onclick = () => (sessionStorage.announced = id);
}

async function keepLooking() {
  if (!document.hidden) await lookForBroadcast().catch(() => {}); // the next look may find the network again
  setTimeout(keepLooking, POLL_MS);
}
if ($("broadcast-began")) keepLooking();

// Once a list has been used, a redraw no longer moves its selection.
let broadcastShown;
on("htmx:after:settle", "#broadcast-choice", (list) => {
  const broadcast = list.querySelector("[selected]")?.value ?? "";
  if (broadcast !== broadcastShown) list.value = broadcastShown = broadcast;
});
