// The import form: a quick refusal of a large file, and the picker's filter.
import { $, on, toast } from "./dom.js";

on("input", "#import-file, #import-text", (field) => {
  $("import-outcome").replaceChildren();
  if (field.files?.[0]?.size > field.dataset.most) {
    field.value = "";
    toast(field.dataset.refusal);
  } else if (field.files?.length) field.form.requestSubmit();
});

on("input", "#import-filter", ({ value }) => {
  for (const row of document.querySelectorAll(".picker label")) {
    row.hidden = !row.querySelector(".clip").textContent.toLowerCase().includes(value.trim().toLowerCase());
  }
});
on("dblclick", ".picker label", () => $("import").requestSubmit());
