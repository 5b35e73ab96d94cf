/** Lists the texts of a page that cover each other, or run off its sides. It runs in the page, so it stands alone. */
export function overprints() {
  /** @type {{ node: Node, text: string, left: number, right: number, top: number, bottom: number }[]} */
  const lines = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [text, parent, range] = [node.textContent?.trim(), node.parentElement, new Range()];
    if (!text || !parent?.checkVisibility({ visibilityProperty: true })) continue;
    const cut = getComputedStyle(parent).textOverflow === "ellipsis" ? parent.getBoundingClientRect().right : Infinity;
    range.selectNode(node);
    for (const { left, right, top, bottom } of range.getClientRects()) {
      lines.push({ node, text, left, right: Math.min(right, cut), top, bottom });
    }
  }
  // A line's box is a little larger than its ink.
  return lines.flatMap((a, i) => [
    ...(a.left < 0 || a.right > innerWidth ? [`${a.text} is off the page`] : []),
    ...lines
      .slice(0, i)
      .filter((b) => a.node !== b.node)
      .filter((b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1)
      .filter((b) => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4)
      .map((b) => `${a.text} covers ${b.text}`),
  ]);
}
