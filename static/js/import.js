// The import form: a quick refusal of a large file, and the picker's filter.
import { $, on, toast } from "./dom.js";

on("input", "#import-file, #import-text", (field) => {
  $("import-outcome").replaceChildren();
  if (!field.files) $("import-file").value = ""; // the server would read the file and not the text
  if (field.files?.[0]?.size > field.dataset.most) {
    field.value = "";
    toast(field.dataset.refusal);
  } else if (field.files?.length) field.form.requestSubmit();
});

on("input", "#import-filter", ({ value }) => {
  for (const row of document.querySelectorAll(".picker label")) {
    row.hidden = !row.querySelector(".clip").textContent.toLowerCase().includes(value.trim().toLowerCase());
    if (row.hidden) row.querySelector("input").checked = false;
  }
});
on("htmx:response:error", "#import", () => ($("import-file").value = ""));
on("dblclick", ".picker label, .take-all", () => $("import").requestSubmit());
