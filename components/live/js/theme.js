// Plotly cannot read CSS variables, so a figure's "--cl-..." colours are looked up here.

const COLOUR_KEY = /colou?r/;

export function themed(figure, element) {
  const probe = element.appendChild(document.createElement("span"));
  const resolve = (value, isColour) => {
    if (Array.isArray(value)) return value.map((item) => resolve(item, isColour));
    if (value && typeof value === "object") {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, COLOUR_KEY.test(key))]));
    }
    if (!isColour || !String(value).startsWith("--cl-")) return value;
    probe.style.color = `var(${value})`;
    return getComputedStyle(probe).color;
  };
  const resolved = resolve(figure, false);
  const { fontFamily, fontSize } = getComputedStyle(element);
  Object.assign(resolved.layout.font, { family: fontFamily, size: Number.parseFloat(fontSize) });
  probe.remove();
  return resolved;
}
