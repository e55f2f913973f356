// Keeps a job from drawing over what the user has chosen while it ran.
import { refresh } from "./address.js";
import { $, on } from "./dom.js";

// A job draws the panels for the view that it started in. If the user has chosen another since, that one is drawn again instead.
const JOBS = "form[data-job]:not(#plan)";
const PANELS = "#topbar, #toolbar, .board > [id], #chat-head, #transcript, #compare-bar, #comparison";
const here = () => location.pathname + location.search;
const isPanel = ({ type, target }) => type === "partial" && target?.matches(PANELS);
let jobAddress;
let drawnByJob = false;
on("htmx:before:request", JOBS, (form, { target }) => {
  if (target === form) jobAddress = here();
});
on("htmx:before:swap", JOBS, (_, { detail: { tasks } }) => {
  if (!tasks.some(isPanel)) return;
  drawnByJob = here() === jobAddress;
  if (drawnByJob) return;
  tasks.splice(0, tasks.length, ...tasks.filter((task) => !isPanel(task)));
  refresh();
});
on("htmx:after:swap", JOBS, () => {
  if (drawnByJob) jobAddress = here();
  drawnByJob = false;
});

// A change of Tune's plan replaces the sweep that is running. If that one was paid for, the change waits for it.
let paidSweep = null;
let planChanged = false;
on("htmx:config:request", "#plan", (_, event) => {
  if (paidSweep) {
    event.preventDefault();
    planChanged = true;
    $("plan").toggleAttribute("data-waiting", true);
  } else if (event.detail.ctx.request.submitter?.name === "confirm") {
    paidSweep = event.detail.ctx;
  }
});
on("htmx:finally:request", "#plan", (plan, { detail }) => {
  if (detail.ctx !== paidSweep) return;
  paidSweep = null;
  plan.removeAttribute("data-waiting");
  if (planChanged) setTimeout(() => plan.requestSubmit());
  planChanged = false;
});

// A sweep keeps the result that the address has picked if the page starts it by itself, or a button under the form goes on with it.
let isFirstSweep = true;
on("htmx:before:request", "#plan", (_, { detail }) => {
  const pick = new URLSearchParams(location.search).get("pick");
  const goesOn = detail.ctx.sourceEvent?.submitter?.matches("#make-calls, #go-on");
  if (pick && (goesOn || (isFirstSweep && detail.ctx.sourceEvent?.type !== "change"))) detail.ctx.request.body.set("pick", pick);
  isFirstSweep = false;
});
