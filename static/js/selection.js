// Offers to track text that is selected within one message.
import { $, on } from "./dom.js";

const button = $("track-selection");
let chosen;

function placeButton() {
  const selection = getSelection();
  const body = (node) => (node?.closest ? node : node?.parentElement)?.closest("#transcript :is(.plain, .markdown)");
  const [from, text] = [body(selection.anchorNode), selection.toString().trim()];
  button.hidden = !from || !text || !from.textContent.replace(/\s/g, "").includes(text.replace(/\s/g, ""));
  if (button.hidden) return;
  chosen = { message: from.closest(".message").id.replace("message-", ""), text: text.slice(0, 2000) };
  const box = selection.getRangeAt(0).getClientRects()[0];
  const visibleArea = $("scroller").getBoundingClientRect();
  button.hidden = box.bottom < visibleArea.top || box.top > visibleArea.bottom;
  button.style.left = Math.min(box.left, visibleArea.right - button.offsetWidth) + "px";
  button.style.top = box.top - button.offsetHeight - 4 + "px";
}
document.addEventListener("selectionchange", placeButton);
addEventListener("scroll", placeButton, true);

// Pressing the button must not clear the selection.
on("pointerdown", "#track-selection", (_, event) => event.preventDefault());
on("htmx:config:request", "#track-selection", (_, { detail }) => {
  for (const [name, value] of Object.entries(chosen)) detail.ctx.request.body.set(name, value);
  getSelection().removeAllRanges();
});
