// Scrolls, moves the focus and tells screen readers as a lesson's guide changes.
import { $, on } from "./dom.js";

// What a lesson speaks of in a prompt comes after the instructions.
function showMemoryInPrompt() {
  const prompt = document.querySelector("#prompt .panel-body");
  prompt.scrollTop = prompt.querySelector(".part:not(.part-instructions, .part-tools)")?.offsetTop ?? 0;
}

let shownStage = $("guide-body")?.dataset.stage;
on("htmx:after:settle", "#guide", () => {
  const body = $("guide-body");
  if (body?.dataset.stage === shownStage) return;
  shownStage = body?.dataset.stage;
  const outcome = $("outcome") ?? $("goals");
  if (body) body.scrollTop = outcome ? outcome.offsetTop - 8 : 0;
  if (outcome) requestAnimationFrame(showMemoryInPrompt);
  $("announcer").textContent = (outcome ?? body)?.innerText ?? "";
  if ($("on-air")) return; // a follower has nothing to press
  if (document.activeElement === document.body || $("guide").contains(document.activeElement)) {
    ($("guide").querySelector(".guide-foot .primary:enabled, .folded") ?? body).focus({ preventScroll: true });
  }
});

// On a narrow screen the panel is somewhere below.
on("click", "#watch", () => {
  const { watch } = $("guide-body").dataset;
  ($(watch) ?? document.querySelector("." + watch))?.scrollIntoView({ behavior: "smooth", block: "center" });
});
