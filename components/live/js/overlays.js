/** Streamlit draws dialogs and menus outside the element that says whether the page is light or dark. */
export function giveOverlaysTheTheme() {
  const app = document.querySelector(".stApp");
  if (!app || window.cutlineOverlays) return;
  const follow = () => {
    document.body.style.colorScheme = getComputedStyle(app).colorScheme;
  };
  window.cutlineOverlays = new MutationObserver(follow);
  window.cutlineOverlays.observe(app, { attributeFilter: ["class"] });
  follow();
}
