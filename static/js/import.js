// The import form: files and folders, a quick refusal of a large file, and the picker's filter.
import { $, on, toast } from "./dom.js";

on("input", "#import-file, #import-text", (field) => {
  $("import-outcome").replaceChildren();
  if (!field.files) $("import-file").value = ""; // the server would read the file and not the text
  if (field.files?.length === 1 && field.files[0].size > field.dataset.most && !/\.zip$/i.test(field.files[0].name)) {
    field.value = "";
    toast(field.dataset.refusal);
  } else if (field.files?.length) field.form.requestSubmit();
});

// choose puts files into the form. A folder's pictures and the like go without their content, since the server only names them.
function choose(files) {
  const field = $("import-file");
  const extensions = field.dataset.extensions.split(" ");
  const chosen = new DataTransfer();
  for (const file of files.filter(({ name }) => !name.includes("/."))) {
    const isRead = !file.name.includes("/") || extensions.some((ending) => file.name.toLowerCase().endsWith(ending));
    chosen.items.add(isRead ? file : new File([], file.name));
  }
  if (!chosen.files.length) return toast("That folder holds no files.");
  field.files = chosen.files;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

const named = (file, path) => new File([file], path);

on("change", "#import-folder", (field) => {
  choose([...field.files].map((file) => named(file, file.webkitRelativePath)));
  field.value = "";
});

async function filesIn(entry) {
  if (entry.isFile) return [named(await new Promise((resolve, reject) => entry.file(resolve, reject)), entry.fullPath.slice(1))];
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject)); // it gives a hundred at a time
    if (!entries.length) return files;
    for (const inner of entries) files.push(...(await filesIn(inner)));
  }
}

on("dragover", "#import", (_, event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
on("drop", "#import", async (_, event) => {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  if (!items.length) return;
  event.preventDefault();
  const found = items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile()));
  choose((await Promise.all(found)).flat());
});

on("input", "#import-filter", ({ value }) => {
  for (const row of document.querySelectorAll(".picker label")) {
    row.hidden = !row.querySelector(".clip").textContent.toLowerCase().includes(value.trim().toLowerCase());
    if (row.hidden) row.querySelector("input").checked = false;
  }
});
on("htmx:response:error", "#import", () => ($("import-file").value = ""));
on("dblclick", ".picker label, .take-all", () => $("import").requestSubmit());
