// What the server cannot do for the page: keys, the clipboard, and keeping what was typed.
(() => {
  const $ = (id) => document.getElementById(id);
  const on = (type, selector, handle) =>
    document.addEventListener(type, (event) => {
      const element = event.target.closest?.(selector);
      if (element) handle(element, event);
    });
  const input = $("input");
  if (!input) return;

  // Messages. What was typed returns to the box unless the server says that it is saved.

  const jobForms = "#composer, #play, #catch-up";
  let unsaved = "";
  let streamEnded = true;
  if (matchMedia("(pointer: fine)").matches) input.focus({ preventScroll: true });

  on("keydown", "#input", (_, event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (input.value.trim()) input.form.requestSubmit();
  });
  // The page has one Stop button, so it runs one job at a time.
  on("htmx:config:request", jobForms, (form, event) => event.target === form && $("stop") && event.preventDefault());
  on("htmx:before:request", "#composer", (form, event) => {
    if (event.target !== form) return;
    [unsaved, input.value] = [input.value, ""];
    $("scroller").scrollTop = 0;
    input.focus({ preventScroll: true });
  });
  on("saved", "#composer", () => (unsaved = ""));
  on("htmx:sse:after:connection", "form", () => (streamEnded = false));
  on("ended", "form", () => (streamEnded = true));
  on("htmx:finally:request", jobForms, (form, event) => {
    if (event.target !== form) return;
    if (form === input.form && unsaved) {
      input.value = [unsaved, input.value].filter(Boolean).join("\n");
      unsaved = "";
    }
    if ($("job").contains(document.activeElement)) input.focus({ preventScroll: true });
    $("job").replaceChildren();
    document.querySelectorAll(".passing").forEach((element) => element.remove());
    if (!streamEnded) unreachable();
    streamEnded = true;
  });

  // Settings. A control shows the server's value, except while the user is at it.

  function showSavedValue(control) {
    if (control.options) control.value = control.querySelector("[selected]")?.value;
    else control.value = control.defaultValue;
  }
  on("input", "input[type=range]", (slider) => ($(slider.name).value = slider.value));
  on("htmx:response:error", "[data-setting]:not(textarea)", showSavedValue);

  // A slider's range follows its value, and must hold still under the pointer.
  on("pointerdown", "input[type=range]", (slider) => slider.toggleAttribute("hx-morph-skip", true));
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, () => document.querySelector("[hx-morph-skip]")?.removeAttribute("hx-morph-skip"));
  }

  // Updates from the server.

  let shownTurn = document.querySelector("[data-turn]").dataset.turn;
  document.addEventListener("htmx:after:settle", ({ target }) => {
    if (target.id === "chat-head") {
      const { url, title, turn } = target.firstElementChild.dataset;
      document.title = title;
      if (url !== location.pathname + location.search) history.replaceState(null, "", url);
      if (turn !== shownTurn) $("scroller").scrollTop = 0;
      shownTurn = turn;
    }
    if (target.id === "summary") revealChange($("summary-body"));
    if (target.id === "toast-text") $("toast").showPopover();
    if (target.id === "sheet") target.childElementCount ? openSheet(target) : target.close();
    target.querySelectorAll("[data-setting]:not(textarea, :focus, [hx-morph-skip])").forEach(showSavedValue);
  });
  document.addEventListener("htmx:before:request", () => $("toast").hidePopover());
  document.addEventListener("htmx:error", unreachable);

  let shownSummary = "";
  function revealChange(body) {
    const added = [...body.querySelectorAll("ins")].at(-1);
    if (body.querySelector("#pending")) body.scrollTop = 0;
    else if (added && body.textContent !== shownSummary) {
      body.scrollTop += Math.max(0, added.getBoundingClientRect().bottom - body.getBoundingClientRect().bottom + 6);
    }
    shownSummary = body.textContent;
  }

  function unreachable() {
    toast("The playground's server does not answer. Check that memplay is still running, then try again.");
  }
  function toast(text) {
    $("toast-text").textContent = text;
    $("toast").showPopover();
  }

  function openSheet(sheet) {
    if (!sheet.open) sheet.showModal();
    (sheet.querySelector("[autofocus]") ?? sheet.querySelector(".panel-body")).focus();
  }
  on("click", "[data-close]", () => $("sheet").close());
  on("htmx:after:swap", "#chats form, #clear", (_, { detail }) => detail.ctx.response.status < 400 && $("chats").hidePopover());

  on("click", "[data-copy]", async (button) => {
    // Safari allows the write only if it starts during the click, so the item takes a promise.
    const text = fetch(button.dataset.copy).then(async (response) => {
      if (!response.ok) throw new Error(response.statusText);
      return new Blob([await response.text()], { type: "text/plain" });
    });
    try {
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
      button.textContent = $("announcer").textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    } catch {
      toast("The prompt could not be copied. Allow this page to use the clipboard, or select the text.");
    }
  });
})();
