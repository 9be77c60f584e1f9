// What a panel needs of Streamlit's line to the server.
import { Connection } from "./connection.js";
import { loadPlotly } from "./plotly-loader.js";

function lineState() {
  const { testConnectionState, testScriptState } = document.querySelector("[data-testid=stApp]").dataset;
  if (testConnectionState !== "CONNECTED") return "down";
  return testScriptState === "notRunning" ? "idle" : "busy";
}

/** Streamlit mounts a component again whenever its data or the theme changes; the connection outlasts that. */
export function connectionIn({ parentElement, setTriggerValue }, setValue = setTriggerValue) {
  parentElement.cutline ??= new Connection(parentElement, {
    state: lineState,
    plotly: (cursor) => loadPlotly(() => cursor.plotly),
  });
  parentElement.cutline.line.transmit = (changes) => setValue("changes", changes);
  parentElement.cutline.followTheme();
  return parentElement.cutline;
}

export function disconnect(parentElement) {
  parentElement.cutline?.close();
  parentElement.cutline = null;
}
