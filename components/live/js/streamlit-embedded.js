// The panel in someone else's Streamlit app.
import { connectionIn, disconnect } from "./streamlit-line.js";

export default function mountEmbedded(component) {
  const { payload, cursor } = JSON.parse(new TextDecoder().decode(component.data));
  component.parentElement.classList.add("cl-host");
  // As state, since a form ignores a trigger.
  connectionIn(component, component.setStateValue).receive(payload, cursor);
  return () => disconnect(component.parentElement);
}
