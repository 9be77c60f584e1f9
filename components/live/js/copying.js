// navigator.clipboard exists only on https and localhost; this also works on plain http at an internal host.

const CONFIRM_MS = 1500;

export function copyText(text, button) {
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.style.cssText = "position: fixed; top: 0; opacity: 0";
  button.after(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  button.focus({ preventScroll: true });
  button.dataset.label ??= button.textContent;
  button.textContent = isCopied ? "Copied" : "Select it and copy";
  setTimeout(() => {
    button.textContent = button.dataset.label;
  }, CONFIRM_MS);
}
