for (const legend of document.querySelectorAll(".chartula-legend")) {
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  const filter = () => {
    const rules = [...legend.querySelectorAll("input:not(:checked)")].map((box) => {
      const label = `[data-label="${CSS.escape(box.parentElement.dataset.label)}"]`;
      return box.closest("[data-kind]").dataset.kind === "zone"
        ? `.chartula-zone${label} { display: none; }`
        : `.chartula-span${label} { --shown: 0; --color: transparent; &::before { display: none; } }`;
    });
    sheet.replaceSync(rules.join("\n"));
  };
  legend.addEventListener("change", filter);
  for (const button of legend.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      for (const box of button.parentElement.querySelectorAll("input")) {
        box.checked = button.textContent === "all";
      }
      filter();
    });
  }
  // On a phone the open legend would cover the text.
  if (matchMedia("(max-width: 40rem)").matches) legend.open = false;
}
