// Suggests as the side bar's search box is typed in, and leads the keyboard into a tenant picker's choices.
"use strict";

(() => {
  // Enter in a picker's box means "that one", and must not send a form that is half filled in.
  document.addEventListener("keydown", (event) => {
    const choices = document.getElementById(event.target.dataset?.picker);
    if (!choices || !["Enter", "ArrowDown"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    const first = choices.querySelector("input");
    first?.focus();
    first?.click();
  });

  const box = document.querySelector("#search");
  const list = document.querySelector("#suggestions");
  if (!box) return;
  let timer, request;

  const selected = () => list.querySelector("[aria-selected=true]");

  function select(option) {
    selected()?.removeAttribute("aria-selected");
    box.removeAttribute("aria-activedescendant");
    if (!option) return;
    option.setAttribute("aria-selected", "true");
    option.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", option.id);
  }

  function show(shown) {
    select(null);
    list.hidden = !shown;
    box.setAttribute("aria-expanded", shown);
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  // Whatever goes wrong, Enter still sends the form, and that page says why.
  async function suggest() {
    request = new AbortController();
    try {
      const reply = await fetch("/search/suggestions?" + new URLSearchParams({ q: box.value }), { signal: request.signal, headers: { "HX-Request": "true" } });
      if (reply.status === 200) list.innerHTML = await reply.text();
      show(reply.status === 200);
    } catch (error) {
      if (error.name !== "AbortError") show(false);
    }
  }

  box.addEventListener("input", () => {
    cancel();
    select(null);
    if (box.value.trim()) timer = setTimeout(suggest, 100);
    else show(false);
  });

  box.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") select(selected()?.nextElementSibling ?? list.firstElementChild);
    else if (event.key === "ArrowUp") select(selected() ? selected().previousElementSibling : list.lastElementChild);
    else if (event.key === "Escape") show(false);
    else return;
    event.preventDefault();
  });

  box.form.addEventListener("submit", (event) => {
    if (!selected()) return;
    event.preventDefault();
    selected().click();
  });

  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose focus before the click
  box.addEventListener("blur", () => {
    cancel();
    show(false);
  });
})();
