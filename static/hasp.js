// Everything here is an enhancement: each page works without it.
"use strict";

(() => {
  const $ = (selector, root = document) => root.querySelector(selector);
  const on = (type, listener) => document.addEventListener(type, listener);
  const dialog = $("#dialog");
  const toasts = $("#toasts");

  // A menu or disclosure stays open when the page is drawn again around it.
  htmx.config.morphIgnore.push("open");

  // Toasts. Good news fades; a failure stays until it is dismissed or followed by other news.
  function showToasts() {
    const latest = toasts.lastElementChild;
    if (!latest) return;
    toasts.replaceChildren(latest);
    toasts.togglePopover(false);
    toasts.togglePopover(true); // above any open dialog
    if (latest.matches(".good")) setTimeout(() => latest.remove(), 4000 + 40 * latest.textContent.length);
  }

  on("htmx:error", () => {
    toasts.append($("#offline").content.cloneNode(true));
    showToasts();
  });

  // The server sends this event in HX-Trigger.
  on("hasp:close", () => dialog.close());
  on("hasp:close", () => $("#selection")?.reset());

  on("htmx:after:swap", ({ detail: { ctx } }) => {
    if (ctx.hx.retarget === "#toasts") showToasts();
    if (ctx.target !== dialog) return;
    if (!dialog.open) {
      $(".good", toasts)?.remove(); // what the dialog does may outdate it
      dialog.showModal();
    }
    prepare(dialog);
    const first = ".dialog-body :is(input:not([type=hidden], [type=radio]:not(:checked)), select, textarea)";
    ($("[aria-invalid]", dialog) ?? $(first, dialog) ?? $("[data-close]", dialog)).focus();
    // A form that comes back to warn must not be sent again with the warning out of sight.
    if (ctx.request.method === "POST" && !$("[aria-invalid]", dialog)) $(".impact", dialog)?.scrollIntoView({ block: "nearest" });
  });
  dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());

  // Filters leave blanks out of the URL, and one search makes one history entry however many keys it takes.
  on("htmx:config:request", ({ target, detail: { ctx } }) => {
    if (!target.matches?.(".filters")) return;
    for (const [name, value] of [...ctx.request.body]) if (value === "") ctx.request.body.delete(name);
    const field = ctx.sourceEvent.target;
    if (field.type === "search" && new URLSearchParams(location.search).has(field.name)) [ctx.push, ctx.replace] = [null, "true"];
  });

  on("click", async (event) => {
    const clicked = (selector) => event.target.closest(selector);
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (!menu.firstElementChild.contains(event.target)) menu.open = false;
    }
    if (clicked("dialog [data-close]")) {
      event.preventDefault();
      dialog.close();
    }
    clicked("[data-dismiss]")?.closest(".toast").remove();
    if (clicked("[data-print]")) print();
    if (clicked("[data-select-all]")) for (const box of document.querySelectorAll("[form=selection]")) box.checked = true;
    const button = clicked("[data-copy]");
    if (button) {
      await copy(button.dataset.copy, button);
      button.classList.add("copied");
      setTimeout(() => button.classList.remove("copied"), 1500);
    }
  });

  // Browsers offer the clipboard API only on https and localhost.
  async function copy(text, button) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      const scratch = Object.assign(document.createElement("textarea"), { value: text, className: "visually-hidden" });
      button.after(scratch);
      scratch.select();
      document.execCommand("copy");
      scratch.remove();
      button.focus();
    }
  }

  on("keydown", (event) => {
    const menu = $(".menu[open]");
    if (event.key === "Escape" && menu) {
      menu.open = false;
      menu.firstElementChild.focus();
    }
    const search = $("#search");
    const typing = event.target.closest("input, textarea, select, dialog");
    if (event.key !== "/" || event.ctrlKey || event.metaKey || typing || !search) return;
    event.preventDefault();
    if (!search.checkVisibility()) $("#sidebar").showPopover();
    search.focus();
    search.select();
  });

  function prepare(root) {
    for (const input of root.querySelectorAll("[data-timezone]")) {
      input.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
      input.list.replaceChildren(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
    }
  }

  // On a phone the tabs slide, and the current one may start out of sight.
  for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
    tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2;
  }

  prepare(document);
  showToasts();
  $("[aria-invalid]")?.focus();
})();
