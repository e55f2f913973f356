// Offers to cancel a change of settings that is taking long. The server stops when its request does, and the chat stays as it was.
import { refresh } from "./address.js";
import { $, on } from "./dom.js";

const SLOW_MS = 1000;
const underWay = new Set();
const changesSettings = ({ request }) => request.method === "PATCH" && request.action.endsWith("/settings");

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (!changesSettings(ctx)) return;
  underWay.add(ctx);
  // During a reply the change is only waiting its turn, which the toolbar says.
  const offer = setInterval(() => {
    if (!underWay.has(ctx)) clearInterval(offer);
    else if (!$("stop")) $("rebuilding").togglePopover(true);
  }, SLOW_MS);
});

let cancelled = false;

document.addEventListener("htmx:finally:request", async ({ detail: { ctx } }) => {
  if (!underWay.delete(ctx) || underWay.size > 0) return;
  $("rebuilding").togglePopover(false);
  if (!cancelled) return;
  cancelled = false;
  await refresh();
});

on("click", "#cancel-rebuild", () => {
  cancelled = true;
  for (const { sourceElement } of underWay) htmx.trigger(sourceElement, "htmx:abort");
});
