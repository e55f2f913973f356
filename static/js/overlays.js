// The toast, the dialog, the chats menu and the Copy button.
import { $, on, succeeded, toast, unreachable } from "./dom.js";

on("htmx:after:settle", "#toast-text", () => $("toast").showPopover());
// A poll or a redraw must not hide a toast that is being read. A poll does hide the toast about an earlier poll that failed.
let pollFailed = false;
const polls = (event) => event.target.matches?.("[data-poll]");
const redraws = (event) => event.target.matches?.("#address, #elsewhere");
document.addEventListener("htmx:before:request", (event) => {
  if (!polls(event) && !redraws(event)) $("toast").hidePopover();
});
document.addEventListener("htmx:error", (event) => {
  if (event.detail.ctx?.request.signal.aborted) return;
  pollFailed = polls(event);
  unreachable();
});
document.addEventListener("htmx:after:request", (event) => {
  if (pollFailed && polls(event)) $("toast").hidePopover();
  pollFailed = polls(event) && !succeeded(event);
  // A proxy's own error page is not ours to show.
  const { response, text } = event.detail.ctx;
  if (response.status >= 500 && !text?.includes("toast-text")) {
    event.preventDefault();
    unreachable();
  }
});

on("htmx:after:settle", "#sheet", (sheet, { target }) => {
  if (target !== sheet) return target.querySelector("[autofocus]")?.focus();
  if (!sheet.childElementCount) return sheet.close();
  if (!sheet.open) sheet.showModal();
  $("chats").hidePopover();
  (sheet.querySelector("[autofocus]") ?? sheet.querySelector(".panel-body")).focus();
  sheet.querySelector("mark")?.scrollIntoView({ block: "nearest" });
});
// Closing the sheet stops any job in it, and takes a pasted key off the page.
$("sheet").addEventListener("close", () => {
  for (const stop of $("sheet").querySelectorAll(".progress button")) stop.click();
  $("find-hosted")?.reset();
});
// A key that stayed in the box would go to the next provider that is chosen.
on("htmx:finally:request", "#find-hosted", () => ($("key").value = ""));
on("click", "#all [data-pick]", () => $("results").scrollIntoView({ block: "nearest" }));
on("click", "[data-close]", () => $("sheet").close());
// The outcome of a test says nothing about another choice.
on("change", "#use-models", () => $("connected")?.remove());
on("htmx:after:settle", "#model-choices", () => $("connected")?.remove());
on("click", "#start-chatting", () => $("input")?.focus());
on("htmx:after:swap", "#chats form, #clear", (_, event) => {
  if (succeeded(event)) $("chats").hidePopover();
});

async function textToCopy({ copy, copyText }) {
  if (copyText) return copyText;
  const response = await fetch(copy);
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

on("click", "[data-copy], [data-copy-text]", async (button) => {
  // Safari allows the write only if it starts during the click, so the item takes a promise.
  const text = textToCopy(button.dataset).then((plain) => new Blob([plain], { type: "text/plain" }));
  try {
    if (navigator.clipboard) await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    else copyOverHTTP(await (await text).text());
    button.textContent = $("announcer").textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  } catch {
    toast("It could not be copied. Allow this page to use the clipboard, or select the text.");
  }
});

// A room's server is usually plain HTTP, where browsers withhold the clipboard API.
function copyOverHTTP(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("refused");
}
