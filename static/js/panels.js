// Keeps the playground's panels current, and scrolled to what has changed.
import { refresh } from "./address.js";
import { $, on } from "./dom.js";

const turnOnShow = () => document.querySelector("[data-turn]").dataset.turn;
let shownTurn = turnOnShow();
on("htmx:after:settle", "#chat-head", () => {
  if (turnOnShow() !== shownTurn) $("scroller").scrollTop = 0;
  shownTurn = turnOnShow();
});

// A request that was chosen on the chart may be out of sight, above a long reply.
let shownRequest = "";
on("htmx:after:settle", "#transcript", () => {
  const link = document.querySelector("#transcript details[open] [aria-current=true]");
  if (link && link.id !== shownRequest) link.closest("li").scrollIntoView({ block: "nearest", container: "nearest" });
  shownRequest = link?.id;
});

// Another tab may have changed the chat. The delay lets the click that brought the focus go first.
addEventListener("focus", () => setTimeout(refreshIfIdle, 300));

function refreshIfIdle() {
  if (!document.querySelector(".htmx-request, [data-poll]")) refresh();
}

let shownSummary = "";
on("htmx:after:settle", "#side", () => {
  const body = $("summary-body");
  if (!body || body.textContent === shownSummary) return;
  shownSummary = body.textContent;
  const added = [...body.querySelectorAll("ins")].at(-1);
  if (body.querySelector(".backlog")) body.scrollTop = 0;
  else if (added)
    body.scrollTop += Math.max(0, added.getBoundingClientRect().bottom - body.getBoundingClientRect().bottom + 6);
});

on("click", "[data-jump]", (button) => {
  const body = document.querySelector("#prompt .panel-body");
  body.scrollTop = body.querySelector("." + button.dataset.jump)?.offsetTop ?? body.scrollTop;
});
