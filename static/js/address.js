// Keeps the address and the title in step with what the server draws.
import { $, on } from "./dom.js";

let followedLink = false;
on("click", "a[hx-get]", () => (followedLink = true));

// In Compare, Back undoes a change of the lanes or the question. Moving between turns leaves no entry.
const withoutTurn = (url) => url.replace(/&?turn=\d+/, "");
const changesLanes = (url) =>
  document.readyState === "complete" &&
  $("lanes") &&
  withoutTurn(url) !== withoutTurn(location.pathname + location.search);

function showAddress() {
  const { url, title } = $("address").dataset;
  if (url !== location.pathname + location.search)
    history[followedLink || changesLanes(url) ? "pushState" : "replaceState"](null, "", url);
  document.title = title;
  followedLink = false;
}
document.addEventListener("htmx:after:settle", ({ target }) => {
  if (target.contains($("address"))) showAddress();
});
if ($("address")) showAddress();

// Only the playground can be drawn again from any of its addresses without its forms falling behind.
const draw = (source) => htmx.ajax("GET", location.pathname + location.search, { source, swap: "none" });
export const refresh = () => draw("#address");
// Back is the user's own choice of a view, which a presenter's followers turn to. A redraw is not.
addEventListener("popstate", () => ($("chat-head") ? draw("#chat-head") : location.reload()));

// A redraw that another request has overtaken would put back what that one changed.
let overtaken = false;
document.addEventListener("htmx:before:request", ({ target }) => {
  if (target.id === "address") overtaken = false;
  else if (!target.closest?.("#sheet, [data-poll], button[hx-get]")) overtaken = true;
});
on("htmx:after:request", "#address", (_, event) => {
  if (overtaken) event.preventDefault();
});
