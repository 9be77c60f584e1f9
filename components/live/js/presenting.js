// Full screen, and keys that work wherever the focus is.

function goToPin(panel, pin) {
  panel.goToPin(pin);
  panel.root.querySelector("tr.is-here")?.scrollIntoView({ block: "nearest" });
}

// A browser allows this only shortly after a click; without it the view still fills the window.
async function fillScreen() {
  await document.documentElement.requestFullscreen?.().catch(() => {});
  await navigator.keyboard?.lock(["Escape"]).catch(() => {}); // so that Esc can close a menu without leaving
}

/** Returns a function that ends it. */
export function present(panel) {
  const onKey = (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return panel.root.querySelector("[data-exit]").click();
    if (event.target.matches("input[type=text], select")) return;
    const key = event.key.toLowerCase();
    const pin = panel.settings.pins[Number(key) - 1];
    if (pin && panel.setting === "threshold") goToPin(panel, pin);
    else if (key === "p") panel.root.querySelector("[data-pin]")?.click();
    else if (key === "f") document.fullscreenElement ? document.exitFullscreen() : fillScreen();
    else panel.slider?.main.press(event);
  };
  window.addEventListener("keydown", onKey);
  // A menu that kept the focus after a choice would take the keys for itself.
  panel.root.addEventListener("change", ({ target }) => target.matches("select") && target.blur());
  if (document.querySelectorAll(".is-presenting").length === 1) fillScreen();
  return () => {
    window.removeEventListener("keydown", onKey);
    const hasSuccessor = document.querySelectorAll(".is-presenting").length > 1;
    if (document.fullscreenElement && !hasSuccessor) document.exitFullscreen();
  };
}
