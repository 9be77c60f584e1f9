/** Loads plotly.js once for the page, from the address that `locate` gives. Another library's `window.Plotly` stays. */
export function loadPlotly(locate) {
  window.cutlinePlotly ??= addScript(locate).catch((error) => {
    window.cutlinePlotly = null;
    throw error;
  });
  return window.cutlinePlotly;
}

async function addScript(locate) {
  const script = Object.assign(document.createElement("script"), { src: await locate() });
  const theirs = window.Plotly;
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`Could not load ${script.src}`));
    document.head.append(script);
  });
  const ours = window.Plotly;
  window.Plotly = theirs ?? ours;
  return ours;
}
