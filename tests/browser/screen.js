// What must never be on screen, however briefly.
new MutationObserver(() => {
  if (document.querySelector("[data-testid=stException]")) throw new Error("The server failed; see its log.");
  // Streamlit keeps the last run's elements until a run ends, so one that changes place is there twice meanwhile.
  const parts = document.querySelectorAll("[role=tab], [data-testid=stWidgetLabel], .stButton, .cl-panel, .cl-notice");
  const shown = [...parts].filter((part) => part.checkVisibility() && !part.closest("[data-retained], .cl-host"));
  const names = shown.map((part) => (part.matches(".cl-panel") ? "the panel" : part.textContent));
  const twice = names.find((name, place) => name && names.indexOf(name) !== place);
  if (twice) throw new Error(`On screen twice: ${twice}`);
}).observe(document, { childList: true, subtree: true });
