// A setting's control shows the server's value, except while the user is changing it.
import { $, on } from "./dom.js";

function showSavedValue(control) {
  control.value = control.options ? control.querySelector("[selected]")?.value : control.defaultValue;
}

on("input", ".slider [type=range]", (slider) => ($(slider.name).value = slider.value));
on("click", "[data-turn-choice]", (column) => {
  $("turn").value = column.dataset.turnChoice;
  $("turn").dispatchEvent(new Event("input"));
});
on("htmx:response:error", "[data-setting]:not(textarea)", showSavedValue);
document.addEventListener("htmx:after:settle", ({ target }) => {
  target.querySelectorAll("[data-setting]:not(textarea, :focus, [hx-morph-skip])").forEach(showSavedValue);
});

// A slider's range follows its value, and must hold still under the pointer.
on("pointerdown", "input[type=range]", (slider) => slider.toggleAttribute("hx-morph-skip", true));
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => document.querySelector("input[hx-morph-skip]")?.removeAttribute("hx-morph-skip"));
}
