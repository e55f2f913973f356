// A job is a form whose answer is a stream. Its data-job names the element that shows its progress.
import { $, on, unreachable } from "./dom.js";

// The forms whose stream has opened and not yet sent "ended". If the request finishes first, the connection was lost.
const unfinished = new WeakSet();
on("htmx:sse:after:connection", "[data-job]", (form) => unfinished.add(form));
on("ended", "[data-job]", (form) => unfinished.delete(form));

const latestRequest = new WeakMap();
on("htmx:before:request", "[data-job]", (form, { target, detail }) => {
  if (target === form) latestRequest.set(form, detail.ctx);
});

on("htmx:finally:request", "[data-job]", (form, { target, detail }) => {
  // A job that the page has replaced with another leaves its place to that one.
  if (target !== form || latestRequest.get(form) !== detail.ctx) return;
  $(form.dataset.job)
    .querySelectorAll(".passing")
    .forEach((element) => element.remove());
  $("queue").replaceChildren();
  if (unfinished.delete(form)) unreachable();
});
