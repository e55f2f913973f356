// Keeps the address, the title and the scroll positions in step with what the server draws.
import { $, on } from "./dom.js";

let shownTurn = document.querySelector("[data-turn]").dataset.turn;
let followedLink = false;

on("click", "a[hx-get]", () => (followedLink = true));
on("htmx:after:settle", "#chat-head", (head) => {
  const { url, title, turn } = head.firstElementChild.dataset;
  if (url !== location.pathname + location.search) history[followedLink ? "pushState" : "replaceState"](null, "", url);
  if (turn !== shownTurn) $("scroller").scrollTop = 0;
  [document.title, shownTurn, followedLink] = [title, turn, false];
});

const refresh = () => htmx.ajax("GET", location.pathname + location.search, { source: "#chat-head", swap: "none" });
addEventListener("popstate", refresh);
// Another tab may have changed the chat. The delay lets the click that brought the focus go first.
addEventListener("focus", () => setTimeout(() => document.querySelector(".htmx-request") || refresh(), 300));

let shownSummary = "";
on("htmx:after:settle", "#side", () => {
  const body = $("summary-body");
  if (!body || body.textContent === shownSummary) return;
  shownSummary = body.textContent;
  const added = [...body.querySelectorAll("ins")].at(-1);
  if (body.querySelector(".backlog")) body.scrollTop = 0;
  else if (added) body.scrollTop += Math.max(0, added.getBoundingClientRect().bottom - body.getBoundingClientRect().bottom + 6);
});

on("click", "[data-jump]", (button) => {
  const body = document.querySelector("#prompt .panel-body");
  body.scrollTop = body.querySelector("." + button.dataset.jump)?.offsetTop ?? body.scrollTop;
});
