// The message box. What was typed returns to it unless the server says that it is stored.
import { refresh } from "./address.js";
import { $, on, succeeded } from "./dom.js";
import { forget, isStored, newID, reclaim, remember } from "./outbox.js";

const input = $("input");
const chat = $("composer").dataset.chat;
const jobForms = "[data-job=live]";
const focusInput = () => input.focus({ preventScroll: true });

// A draft follows the tab through a reload or to another chat.
function setDraft(text) {
  sessionStorage.draft = input.value = text;
}
input.value ||= sessionStorage.draft ?? "";
on("input", "#input", () => (sessionStorage.draft = input.value));
addEventListener("pagehide", () => (sessionStorage.draft = input.value));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
if (matchMedia("(pointer: fine)").matches && !$("guide")) focusInput();

const putBack = (text) => setDraft(input.value.trim() ? text + "\n" + input.value : text);
const draftStartsWith = (text) => (input.value + "\n").startsWith(text + "\n");
const takeFromDraft = (text) => setDraft(input.value.slice(text.length + 1));

// The message that last came back keeps its id, so that sending it again cannot store it twice.
const returned = () => JSON.parse(sessionStorage.returned ?? "null");

function giveBack(message) {
  putBack(message.text);
  sessionStorage.returned = JSON.stringify({ ...message, mayBeStored: true });
}

// After a lost connection, the message may have been stored all the same. It then leaves the box, unless it has been changed.
async function checkReturned() {
  const message = returned();
  const stored = message && (await isStored(message));
  if (!message || returned()?.id !== message.id) return;
  if (stored === false) sessionStorage.returned = JSON.stringify({ ...message, mayBeStored: false });
  if (!stored) return;
  sessionStorage.removeItem("returned");
  if (draftStartsWith(message.text)) takeFromDraft(message.text);
  if (!$("stop")) refresh();
}
addEventListener("online", checkReturned);
checkReturned();
reclaim(chat, giveBack).then(checkReturned);

on("keydown", "#input", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (input.value.trim()) input.form.requestSubmit();
});

// The page has one Stop button, so it runs one job at a time.
on("htmx:config:request", jobForms, (form, event) => {
  if (event.target === form && $("stop")) event.preventDefault();
});

let sending = null;

on("htmx:before:request", "#composer", (form, { target, detail }) => {
  if (target !== form) return;
  const earlier = returned();
  // On Retry, or if it may be stored already, the message that came back is sent alone. What was typed after it stays in the box.
  const goesAlone = detail.ctx.request.submitter?.id === "retry" || earlier?.mayBeStored;
  const retrying = earlier && goesAlone && draftStartsWith(earlier.text);
  const text = retrying ? earlier.text : input.value;
  sending = { id: earlier?.text === text && earlier.chat === chat ? earlier.id : newID(), chat, text };
  remember(sending);
  sessionStorage.removeItem("returned");
  takeFromDraft(text);
  detail.ctx.request.body.set("input", text);
  detail.ctx.request.body.set("message_id", sending.id);
  $("scroller").scrollTop = 0;
  focusInput();
});

on("saved", "#composer", () => {
  forget(sending);
  sending = null;
});

// Undo during a job stops it first. If that leaves the message unanswered, there is nothing more to undo.
let undoWhenStopped = false;
let undoConfirmed = false;

on("htmx:before:request", "#undo", (_, event) => {
  if (!$("stop")) return;
  event.preventDefault();
  undoWhenStopped = true;
  $("stop").click();
});

on("htmx:confirm", "#undo", (_, event) => {
  if (!undoConfirmed) return;
  undoConfirmed = false;
  event.preventDefault();
  event.detail.issueRequest();
});

on("htmx:finally:request", jobForms, (form, event) => {
  if (event.target !== form) return;
  const unanswered = sending;
  sending = null;
  $("job").replaceChildren();
  if (unanswered) {
    giveBack(unanswered);
    forget(unanswered);
    checkReturned();
  } else if (undoWhenStopped && $("undo")) {
    undoConfirmed = true;
    $("undo").click();
  }
  undoWhenStopped = false;
  if (document.activeElement === document.body && matchMedia("(pointer: fine)").matches) focusInput();
});

// An undone message comes back to be corrected, ahead of whatever the box holds.
on("htmx:after:settle", "#taken-back", (holder) => {
  undone = holder.firstElementChild.dataset.text;
  putBack(undone);
  holder.replaceChildren();
  focusInput();
});

// Unlike a draft, it waits in its own chat while the tab is elsewhere.
const undoneKey = "undone:" + chat;
let undone = sessionStorage[undoneKey];
sessionStorage.removeItem(undoneKey);
if (undone && !draftStartsWith(undone)) putBack(undone);
addEventListener("pagehide", () => {
  if (!undone || !draftStartsWith(undone)) return;
  sessionStorage[undoneKey] = undone;
  takeFromDraft(undone);
});

// Someone out of budget has moved to the built-in model, so their message can go again.
on("htmx:after:swap", "[data-go-on]", (_, event) => {
  if (!succeeded(event)) return;
  $("budget")?.hidePopover();
  if ($("retry")) $("retry").click();
  else $("live").replaceChildren();
});
