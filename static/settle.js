// When the page is drawn again, a control that has just moved or appeared takes no tap for a moment:
// the finger was on its way to whatever was there before.
"use strict";

(() => {
  const moment = 900;
  const timers = new WeakMap();
  let before = new Set();
  htmx.config.morphIgnore.push("data-settling");

  const controls = () => [...document.querySelectorAll("#main :is(a.button, button, [type=checkbox])")];
  const place = (control) => (({ x, y }) => [Math.round(x), Math.round(y)].join())(control.getBoundingClientRect());

  // Morphing reuses elements, so a control is known by what it does.
  function deed(control) {
    const fields = [...(control.form?.querySelectorAll("[type=hidden]:not([name=once])") ?? [])].map((field) => field.value);
    return [control.href, control.form?.getAttribute("action"), control.value, control.textContent, fields, place(control)].join();
  }

  function hold(control) {
    control.toggleAttribute("data-settling", true);
    clearTimeout(timers.get(control));
    timers.set(control, setTimeout(() => control.removeAttribute("data-settling"), moment));
  }

  // What someone brings about by typing in a filter is no surprise to them.
  const redraws = ({ target, sourceElement }) => target?.id === "main" && !sourceElement?.matches?.(".filters");
  document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
    if (redraws(ctx)) before = new Set(controls().map(deed));
  });
  document.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
    if (redraws(ctx)) controls().filter((control) => !before.has(deed(control))).forEach(hold);
  });
})();
