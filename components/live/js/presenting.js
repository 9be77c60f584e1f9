// Full screen, and keys that work wherever the focus is.

function goToPin(panel, threshold) {
  panel.goTo(threshold);
  panel.root.querySelector("tr.is-here")?.scrollIntoView({ block: "nearest" });
}

/** Returns a function that ends it. */
export function present(panel) {
  const page = document.documentElement;
  // A browser allows this only shortly after a click; without it the view still fills the window.
  const fillScreen = () => page.requestFullscreen?.().catch(() => {});
  const onKey = (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") panel.change({ page: "" });
    if (event.target.matches("input[type=text], select")) return;
    const pin = panel.settings.pins[Number(event.key) - 1];
    if (pin) goToPin(panel, pin[1]);
    else if (event.key === "p") panel.root.querySelector("[data-pin]")?.click();
    else if (event.key === "f") document.fullscreenElement ? document.exitFullscreen() : fillScreen();
    else panel.slider?.press(event);
  };
  document.addEventListener("keydown", onKey);
  fillScreen();
  return () => {
    document.removeEventListener("keydown", onKey);
    if (document.fullscreenElement) document.exitFullscreen();
  };
}
