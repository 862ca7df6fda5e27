// Draws a page again when the server says that something on it may have changed.
"use strict";

(() => {
  let stream;
  let due = false;
  let drawing = false;
  let lastInput = 0;
  document.addEventListener("input", () => (lastInput = Date.now()));

  // Whatever someone has begun in the page is theirs until they finish. Dialogs are outside it, and filters are in its URL.
  function busy() {
    const edited = (field) => field.checked !== field.defaultChecked || (field.type !== "checkbox" && field.type !== "radio" && field.value !== field.defaultValue);
    const fields = document.querySelectorAll("#main :is(input, textarea):not(.filters *)");
    return Date.now() - lastInput < 600 || [...fields].some(edited) || !!document.querySelector("#main .htmx-request");
  }

  async function draw() {
    if (!due || drawing) return;
    if (busy()) return void setTimeout(draw, 300);
    [due, drawing] = [false, true];
    try {
      await htmx.ajax("GET", location.pathname + location.search, { target: "#main", select: "#main", swap: "outerMorph" });
    } finally {
      drawing = false;
      draw();
    }
  }

  // A browser allows a site only a few connections, so a hidden tab gives its own up, and catches up when it is shown.
  function watch() {
    stream?.close();
    const url = document.querySelector("#live")?.dataset.stream;
    if (!url || document.hidden) return;
    stream = new EventSource(url);
    stream.onopen = () => document.body.setAttribute("data-watching", "");
    stream.onmessage = () => {
      due = true;
      draw();
    };
  }

  document.addEventListener("visibilitychange", watch);
  addEventListener("pagehide", () => stream?.close());
  watch();
})();
