// The panel in someone else's Streamlit app.
import { connectionIn, disconnect } from "./streamlit-line.js";

export default function mountEmbedded(component) {
  const { payload, cursor } = JSON.parse(new TextDecoder().decode(component.data));
  component.parentElement.classList.add("cl-host");
  connectionIn(component).receive(payload, cursor);
  return () => disconnect(component.parentElement);
}
