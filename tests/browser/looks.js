// What an eye would catch: text over other text, text that is cut off, and a page that scrolls sideways.
(scope) => {
  const SLACK = 2;
  const faults = new Set();
  const root = [...document.querySelectorAll(scope)].at(-1);
  const quote = (node) => JSON.stringify(node.data.trim().slice(0, 40));

  function* ancestors(element) {
    for (let each = element; each && each !== document.body; each = each.parentElement) yield each;
  }

  /** The part of a line of text that is left to see. Scrolling, and an ellipsis with the whole in a title, are fair. */
  function shown(node, { left, right, top, bottom }) {
    const inset = (bottom - top) * 0.2; // a line's box is taller than its letters
    const box = { node, left, right, top: top + inset, bottom: bottom - inset };
    for (const element of ancestors(node.parentElement)) {
      const style = getComputedStyle(element);
      const edge = element.getBoundingClientRect();
      if (style.display === "inline" && !(element instanceof SVGSVGElement)) continue;
      if (style.position === "absolute" && edge.width <= 1) return null; // for screen readers alone
      const hasTitle = element.closest("[title]") || node.parentElement.closest("[title]");
      const isFair = style.textOverflow === "ellipsis" && hasTitle;
      for (const [overflow, low, high] of [[style.overflowX, "left", "right"], [style.overflowY, "top", "bottom"]]) {
        if (overflow === "visible" || style.display === "contents") continue;
        const isCut = box[low] < edge[low] - SLACK || box[high] > edge[high] + SLACK;
        box[low] = Math.max(box[low], edge[low]);
        box[high] = Math.min(box[high], edge[high]);
        if (box[low] >= box[high] && /auto|scroll/.test(overflow)) return null;
        if (isCut && /hidden|clip/.test(overflow) && !isFair) faults.add(`cut off: ${quote(node)}`);
      }
      if (style.position === "sticky") box.layer = element; // it has a background, and is meant to cover
      if (element.matches("[data-testid=stMain]") || style.position === "fixed") break;
    }
    return box.left < box.right && box.top < box.bottom ? box : null;
  }

  const boxes = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const isSeen = node.parentElement.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!node.data.trim() || !isSeen || node.parentElement.closest("option, [data-testid=stIconMaterial]")) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const isTurned = /rotate\((?!-?(0|90),)/.test(node.parentElement.closest("text")?.getAttribute("transform") ?? "");
    const lines = [...range.getClientRects()].map((line) => shown(node, line)).filter(Boolean);
    if (!isTurned) boxes.push(...lines); // a slanted label's box is far larger than its letters
  }

  boxes.sort((one, other) => one.top - other.top);
  for (const [place, one] of boxes.entries()) {
    for (let next = place + 1; next < boxes.length && boxes[next].top < one.bottom - SLACK; next++) {
      const other = boxes[next];
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      if (across > SLACK && one.node !== other.node && one.layer === other.layer) {
        faults.add(`overlap: ${quote(one.node)} and ${quote(other.node)}`);
      }
    }
  }

  for (const page of [document.documentElement, ...document.querySelectorAll("[data-testid=stMain]")]) {
    if (page.scrollWidth > page.clientWidth + 1) faults.add("the page scrolls sideways");
  }
  return [...faults];
};
