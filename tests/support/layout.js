// Lists the text on a page that is printed over other text, or cut off.
() => {
  const SLACK = 2.5; // pixels; a line of text is taller than its ink
  const walker = document.createTreeWalker(document.querySelector(".priorlab"), NodeFilter.SHOW_TEXT);
  const faults = [];
  const lines = [];
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim();
    const owner = walker.currentNode.parentElement;
    if (!text || owner.closest("select, textarea, .unseen") || !owner.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const range = new Range();
    range.selectNodeContents(walker.currentNode);
    for (const box of range.getClientRects()) {
      const turned = /rotate\((?!0)/.test(owner.closest("text")?.getAttribute("transform") ?? "");
      const trim = turned ? 0 : box.height / 5;
      let [left, right, top, bottom] = [box.left, box.right, box.top + trim, box.bottom - trim];
      let [across, down] = [false, false]; // whether scrolling can bring it into view
      for (let holder = owner; holder; holder = holder.parentElement) {
        const style = getComputedStyle(holder);
        if (style.clipPath === "inset(50%)") right = left;
        if (style.overflow === "visible" || style.display === "inline" || right <= left) continue;
        const frame = holder.getBoundingClientRect();
        across ||= scrolls(style.overflowX) && Boolean(holder.closest(".priorlab"));
        down ||= scrolls(style.overflowY);
        const shortened = style.textOverflow === "ellipsis" && holder.title;
        const cutAcross = !across && !shortened && (left < frame.left - SLACK || right > frame.right + SLACK);
        const cutDown = !down && (top < frame.top - SLACK || bottom > frame.bottom + SLACK);
        if (cutAcross || cutDown) faults.push(`cut off: ${text}`);
        if (!holder.closest(".priorlab")) break;
        [left, right] = [Math.max(left, frame.left), Math.min(right, frame.right)];
        [top, bottom] = [Math.max(top, frame.top), Math.min(bottom, frame.bottom)];
      }
      const slanted = turned && !/rotate\(-?90/.test(owner.closest("text").getAttribute("transform"));
      if (right > left && bottom > top && !slanted) lines.push({ text, owner, left, right, top, bottom });
    }
  }
  const pinned = ({ owner }) => owner.closest("thead, .main");
  lines.forEach((one, place) => {
    for (const other of lines.slice(place + 1)) {
      const wide = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const tall = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      const under = pinned(one) !== pinned(other) && [one, other].some((each) => pinned(each) && getComputedStyle(pinned(each)).position === "sticky");
      if (wide > SLACK && tall > 1 && !under) faults.push(`overprinted: ${one.text} / ${other.text}`);
    }
  });
  // A caption must stay clear of the bars of intervals, which are thick and level.
  for (const bar of document.querySelectorAll(".priorlab path.js-line")) {
    const box = bar.getBoundingClientRect();
    if (box.height > 1 || parseFloat(getComputedStyle(bar).strokeWidth) < 2.5) continue;
    for (const line of lines)
      if (line.owner.closest(".textpoint") && line.top < box.top && box.top < line.bottom && line.left < box.right && box.left < line.right)
        faults.push(`on a bar: ${line.text}`);
  }
  return [...new Set(faults)];
}
