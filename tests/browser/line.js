// Watches the line to the server, so that a test can wait for the answer to its last action.
// With a lag, the messages reach the page one at a time, and every half-drawn state of a run is seen.
function watchLine(lag) {
  const line = { waiting: 0, isAnswered: true, lastUsed: 0 };
  window.WebSocket = class extends WebSocket {
    send(message) {
      Object.assign(line, { isAnswered: false, lastUsed: performance.now() });
      super.send(message);
    }

    addEventListener(type, listener, options) {
      let delivered = Promise.resolve();
      const deliver = (event) => {
        Object.assign(line, { waiting: line.waiting + 1, isAnswered: true });
        delivered = delivered.then(async () => {
          if (lag) await new Promise((done) => setTimeout(done, lag));
          Object.assign(line, { waiting: line.waiting - 1, lastUsed: performance.now() });
          listener(event);
        });
      };
      super.addEventListener(type, type === "message" ? deliver : listener, options);
    }
  };
  // Streamlit imports each component's script from a blob, which a busy machine does well after the run has ended.
  const addressOf = URL.createObjectURL;
  const pause = `await new Promise((done) => setTimeout(done, ${10 * lag}));\n`;
  const isLate = ({ type }) => lag && type === "text/javascript" && document.querySelector("[data-testid=stApp]");
  URL.createObjectURL = (blob) => addressOf(isLate(blob) ? new Blob([pause, blob], { type: blob.type }) : blob);
  // A list that opens while an expander unfolds is scrolled shut.
  const isUnfolding = () => [...document.querySelectorAll("details")].some((details) => details.getAnimations().length);
  window.isSettled = () =>
    line.isAnswered &&
    !line.waiting &&
    !isUnfolding() &&
    performance.now() - line.lastUsed > 50 &&
    document.querySelector("[data-test-script-state=notRunning]") &&
    !document.querySelector("[data-stale=true], [data-testid=stSkeleton], .st-key-panel:not(:has(.cl-panel))");
}
