// The payments grid, from the keyboard. Without this it is a plain form with a button to check it.
"use strict";

(() => {
  const form = document.querySelector("#takings");
  const rows = document.querySelector("#taking-rows");
  const payers = [...document.querySelector("#payers").options];
  const usual = new Map(payers.map((option) => [option.value.toLowerCase(), option.dataset.usual]));
  const cell = (row, name) => row.querySelector(`[name=${name}]`);
  const blank = rows.lastElementChild.cloneNode(true);
  let checks = 0, timer, saving = false;

  // An amount that was offered follows its payer, until somebody types over it.
  function offer(row, amount) {
    const input = cell(row, "amount");
    if (input.value === "" || input.value === input.dataset.offered) input.value = input.dataset.offered = Number(amount) ? amount : "";
  }

  async function check() {
    const mine = ++checks;
    const reply = await fetch(form.action + "/check", { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
    const parts = reply?.ok && !reply.redirected && new DOMParser().parseFromString(await reply.text(), "text/html").body.children;
    if (mine !== checks) return;
    if (!parts) return form.querySelector("#takings-total").replaceChildren("The total could not be worked out. What you typed is still here.");
    for (const part of [...parts]) {
      const shown = document.getElementById(part.id), row = shown.closest(".taking");
      shown.replaceChildren(...part.childNodes);
      for (const input of row?.querySelectorAll(".input") ?? []) input.ariaInvalid = part.dataset.invalid.split(" ").includes(input.name) || null;
      const amount = shown.querySelector("[data-usual]")?.dataset.usual;
      if (Number(amount) && cell(row, "amount").value === "") {
        offer(row, amount);
        if (document.activeElement === cell(row, "amount")) document.activeElement.select();
        checkSoon();
      }
    }
  }

  function checkSoon() {
    clearTimeout(timer);
    checks++;
    timer = setTimeout(check, 200);
  }

  function addRow() {
    const row = blank.cloneNode(true), note = `note-${rows.children.length}`;
    row.querySelector(".taking-note").id = note;
    for (const input of row.querySelectorAll(".input")) input.setAttribute("aria-describedby", note);
    rows.append(row);
  }

  rows.addEventListener("input", ({ target }) => {
    const row = target.closest(".taking");
    if (target.name === "who") offer(row, usual.get(target.value.trim().toLowerCase()));
    if (!row.nextElementSibling) addRow();
    if (target.name !== "method" && target.name !== "received_on") return;
    for (let next = row.nextElementSibling; next; next = next.nextElementSibling) {
      if (cell(next, "who").value === "") cell(next, target.name).value = target.value;
    }
    cell(blank, target.name).value = target.value;
  });
  rows.addEventListener("change", checkSoon);

  rows.addEventListener("keypress", (event) => event.key === "Enter" && event.preventDefault()); // it would send the form
  rows.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return form.requestSubmit();
    const row = event.target.closest(".taking");
    const following = { who: "amount", amount: "reference", method: "reference" }[event.target.name];
    if (!following && !row.nextElementSibling) addRow();
    const next = following ? cell(row, following) : cell(row.nextElementSibling, "who");
    if (next.name === "who" && next.value === "") cell(row.nextElementSibling, "method").value = cell(row, "method").value;
    next.focus();
    next.select();
    next.scrollIntoView({ block: "nearest" });
  });

  form.addEventListener("submit", () => (saving = true));
  addEventListener("beforeunload", (event) => {
    if (!saving && new FormData(form).getAll("who").some(Boolean)) event.preventDefault();
  });
})();
