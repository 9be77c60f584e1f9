// A component of its own, so that a new threshold does not resend the panel's numbers.

export default function publishCursor({ data }) {
  const text = new TextDecoder().decode(data);
  window.cutlineCursor = { ...JSON.parse(text), text };
  window.dispatchEvent(new Event("cutline-cursor"));
}
