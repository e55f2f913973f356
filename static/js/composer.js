// The message box. What was typed returns to it unless the server says that it is saved.
import { $, on, succeeded } from "./dom.js";

const input = $("input");
const jobForms = "[data-job=live]";
const focusInput = () => input.focus({ preventScroll: true });
const putBack = (text) => (input.value = [text, input.value].filter(Boolean).join("\n"));

let unsaved = "";
let failed = "";

// A draft follows the tab through a reload or a fork.
input.value ||= sessionStorage.draft ?? "";
addEventListener("pagehide", () => (sessionStorage.draft = input.value));
if (matchMedia("(pointer: fine)").matches && !$("guide")) focusInput();

on("keydown", "#input", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (input.value.trim()) input.form.requestSubmit();
});

// The page has one Stop button, so it runs one job at a time.
on("htmx:config:request", jobForms, (form, event) => {
  if (event.target === form && $("stop")) event.preventDefault();
});

on("htmx:before:request", "#composer", (form, { target, detail }) => {
  if (target !== form) return;
  // Retry sends the failed message alone, and leaves what was typed after it.
  const retrying = detail.ctx.request.submitter?.id === "retry" && input.value.startsWith(failed + "\n");
  unsaved = retrying ? failed : input.value;
  input.value = input.value.slice(unsaved.length + 1);
  detail.ctx.request.body.set("input", unsaved);
  $("scroller").scrollTop = 0;
  focusInput();
});

on("saved", "#composer", () => (unsaved = ""));

on("htmx:finally:request", jobForms, (form, event) => {
  if (event.target !== form) return;
  if (unsaved) putBack(unsaved);
  [failed, unsaved] = [unsaved, ""];
  $("job").replaceChildren();
  if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches) focusInput();
});

// An undone message comes back to be corrected.
on("htmx:after:request", "#undo", (_, event) => {
  if (!succeeded(event)) return;
  input.value ||= [...document.querySelectorAll("#transcript .user")].at(-1).querySelector(".plain")?.textContent ?? "";
  focusInput();
});

// Someone out of budget has moved to the built-in model, so their message can go again.
on("htmx:after:swap", "[data-go-on]", (_, event) => {
  if (!succeeded(event)) return;
  $("budget")?.hidePopover();
  if ($("retry")) $("retry").click();
  else $("live").replaceChildren();
});
