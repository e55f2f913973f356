// Helpers that the page's scripts share.

export const $ = (id) => document.getElementById(id);

// Listens on the document, so that it holds for elements that arrive later.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

export const succeeded = (event) => event.detail.ctx.response?.status < 400;

export function toast(text) {
  $("toast-text").textContent = text;
  $("toast").showPopover();
}

export function unreachable() {
  toast("The playground's server does not answer. Check that memplay is still running, then try again.");
}
