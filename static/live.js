// Draws a page again when the server says that something on it may have changed.
"use strict";

(() => {
  let stream;
  let due = false;
  let drawing = false;
  let lastInput = 0;
  let urgent = false; // it does not wait for what someone has begun
  let [failures, refusals, cutOff] = [0, 0, false];
  let retry, silence;
  document.addEventListener("input", () => (lastInput = Date.now()));

  // Whatever someone has begun in the page is theirs until they finish. Dialogs are outside it, and filters are in its URL.
  function busy() {
    const edited = (field) => field.checked !== field.defaultChecked || (field.type !== "checkbox" && field.type !== "radio" && field.value !== field.defaultValue);
    const fields = document.querySelectorAll("#main :is(input, textarea):not(.filters *)");
    return Date.now() - lastInput < 600 || [...fields].some(edited) || !!document.querySelector("#main .htmx-request");
  }

  const pause = (failures) => Math.min(500 * 2 ** failures, 15000);
  const showStale = () => document.body.toggleAttribute("data-stale", failures > 0 || cutOff);

  // The answer to a page whose session has ended is a redirect to sign in, which htmx follows.
  async function fetchAgain() {
    let status = 0;
    const note = ({ detail: { ctx } }) => ctx.request.method === "GET" && ctx.request.action === here && (status = ctx.response.status);
    const here = location.pathname + location.search;
    document.addEventListener("htmx:after:request", note);
    await htmx.ajax("GET", here, { target: "#main", select: "#main", swap: "outerMorph" }).catch(() => {});
    document.removeEventListener("htmx:after:request", note);
    return status;
  }

  async function draw() {
    clearTimeout(retry);
    if (!due || drawing) return;
    if (busy() && !urgent) return void (retry = setTimeout(draw, 300));
    [due, urgent, drawing] = [false, false, true];
    const status = await fetchAgain();
    drawing = false;
    if (status === 403 || status === 404) return location.reload(); // it is no longer theirs to see
    const failed = status === 0 || status === 429 || status >= 500;
    if (!failed && failures > 0) document.querySelector("#toasts .danger")?.remove();
    failures = failed ? failures + 1 : 0;
    due ||= failed;
    showStale();
    retry = setTimeout(draw, failed ? pause(failures) : 0);
  }

  function drawNow() {
    due = urgent = true;
    draw();
  }
  document.addEventListener("hasp:refresh", drawNow); // the server sends this in HX-Trigger

  // A browser opens a dropped stream again by itself, but not one that was refused, as when the session has ended.
  function lost() {
    silence ??= setTimeout(() => ((cutOff = true), showStale()), 5000);
    if (stream.readyState !== EventSource.CLOSED) return;
    drawNow();
    setTimeout(watch, pause(++refusals));
  }

  function opened() {
    clearTimeout(silence);
    [silence, cutOff, refusals] = [null, false, 0];
    showStale();
    document.body.setAttribute("data-watching", "");
  }

  // A browser allows a site only a few connections, so a hidden tab gives its own up, and catches up when it is shown.
  function watch() {
    stream?.close();
    const url = document.querySelector("#live")?.dataset.stream;
    if (!url || document.hidden) return;
    stream = new EventSource(url);
    stream.onopen = opened;
    stream.onerror = lost;
    stream.onmessage = () => {
      due = true;
      draw();
    };
  }

  document.addEventListener("visibilitychange", watch);
  addEventListener("pagehide", () => stream?.close());
  watch();
})();
