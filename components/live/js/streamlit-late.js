// The slow slots of a cursor, which follow once its panel is on screen.

export default function publishLateSlots({ data }) {
  window.cutlineLate = JSON.parse(new TextDecoder().decode(data));
  window.dispatchEvent(new Event("cutline-cursor"));
}
