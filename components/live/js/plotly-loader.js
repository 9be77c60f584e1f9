export function loadPlotly(url) {
  window.cutlinePlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.cutlinePlotly = null;
      reject(new Error(`Could not load ${url}`));
    };
    document.head.append(script);
  });
  return window.cutlinePlotly;
}
