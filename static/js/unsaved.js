// Keeps the text of an editor until the server has it: through a redraw, a closed dialog or a reload.
// An editor is an element with data-keep, which names the text.
// It has one textarea, and may have the version that it is editing in [name=seen].
import { on, succeeded } from "./dom.js";

const keyOf = (editor) => "unsaved:" + editor.dataset.keep;
const textOf = (editor) => editor.querySelector("textarea");
const seenOf = (editor) => editor.querySelector("[name=seen]");

function keep(editor) {
  editor.toggleAttribute("hx-morph-skip", true);
  try {
    sessionStorage[keyOf(editor)] = JSON.stringify({ text: textOf(editor).value, seen: seenOf(editor)?.value });
  } catch {
    sessionStorage.removeItem(keyOf(editor)); // a pasted export can be too large for the browser to keep
  }
}

function discard(editor) {
  editor.removeAttribute("hx-morph-skip");
  sessionStorage.removeItem(keyOf(editor));
}

const save = (editor) => textOf(editor).dispatchEvent(new Event("change", { bubbles: true }));

function restore(root) {
  for (const editor of root.querySelectorAll("[data-keep]:not([hx-morph-skip])")) {
    const kept = JSON.parse(sessionStorage[keyOf(editor)] ?? "null");
    if (!kept) continue;
    if (!kept.seen || kept.seen === seenOf(editor).value) bringBack(editor, kept.text);
    else if (!editor.querySelector(".old-draft")) offer(editor, kept.text);
  }
}

function bringBack(editor, text) {
  textOf(editor).value = text;
  keep(editor);
}

// The real text has changed since the draft was left, so that is shown first.
function offer(editor, text) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link old-draft" });
  button.textContent = "Bring back the draft that you left unsaved";
  button.addEventListener("click", () => {
    bringBack(editor, text);
    button.remove();
  });
  textOf(editor).after(button);
}
addEventListener("load", () => restore(document));
on("htmx:after:settle", "#sheet", restore);

on("input", "[data-keep] textarea", (text) => keep(text.closest("[data-keep]")));
on("click", "[data-keep] [data-save]", (button) => save(button.closest("[data-keep]")));
on("click", "[data-keep] [data-discard]", (button) => {
  const editor = button.closest("[data-keep]");
  textOf(editor).value = textOf(editor).defaultValue;
  discard(editor);
});

// A request may have waited behind another of the same editor, so it takes the version as it leaves.
const sentText = new WeakMap();
on("htmx:before:request", "[data-keep]", (editor, { detail: { ctx } }) => {
  if (seenOf(editor)) ctx.request.body.set("seen", seenOf(editor).value);
  sentText.set(editor, textOf(editor).value);
});

on("htmx:after:request", "[data-keep]", (editor, event) => {
  const seen = event.detail.ctx.response.headers.get("Seen");
  if (seen) seenOf(editor).value = seen;
  if (succeeded(event) && sentText.get(editor) === textOf(editor).value) discard(editor);
  else if (!event.target.matches("[data-discard]")) editor.toggleAttribute("hx-morph-skip", true);
});
