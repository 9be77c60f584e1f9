// A component of its own, so that a new threshold does not resend the panel's numbers.

export default function publishCursor({ data }) {
  window.cutlineCursor = JSON.parse(new TextDecoder().decode(data));
  window.dispatchEvent(new Event("cutline-cursor"));
}
