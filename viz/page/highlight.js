// Lighting up the selection in every pane, and what the overlay has to say of it.

/** @type {() => void} */
function highlight() {
  for (const lit of document.querySelectorAll(".lit, .dim, .culprit"))
    lit.classList.remove("lit", "dim", "culprit");
  const add = (/** @type {string} */ selector, /** @type {string} */ name) =>
    document.querySelectorAll(selector).forEach((it) => it.classList.add(name));

  const { reel, value, row } = place;
  const decision = reel.steps[place.step].decisions[place.rewrite ?? -1];
  const sourceRow =
    value === null ? (row ?? decision?.row) : reel.lines.find((line) => line[1] === value)?.[2];
  add(
    `[data-value="${value}"]:not(h3), [data-row="${row}"], #source [data-row="${sourceRow}"]`,
    "lit",
  );
  for (const [culprit] of decision?.labels ?? []) add(`#source [data-row="${culprit}"]`, "culprit");
  if (decision && !decision.applied) add(`#code [data-row="${decision.row}"]`, "lit");

  const blocks = oneSide(blocksAt(reel, place.step), "after");
  const chosen = chosenByOverlay(blocks);
  for (const it of document.querySelectorAll("[data-block]")) {
    const id = Number(it.getAttribute("data-block"));
    it.classList.toggle("lit", chosen ? chosen.has(id) : id === place.block);
    it.classList.toggle("dim", chosen?.has(id) === false);
  }
  pane("legend").textContent = legendOfOverlay(blocks);
  reveal(pane("source"), ".lit");
}

/**
 * The blocks that the overlay picks out, if it has what it needs.
 * @type {(blocks: Block[]) => ?Set<number>}
 */
function chosenByOverlay(blocks) {
  const { reel, overlay, value } = place;
  const byId = new Map(blocks.map((block) => [block.id, block]));
  const holdsValue = (/** @type {Block} */ block) =>
    value !== null && block.lines.some((line) => reel.lines[line][1] === value);
  const selected = byId.get(place.block ?? -1) ?? blocks.find(holdsValue);
  const those = (/** @type {(block: Block) => unknown} */ test) =>
    new Set(blocks.filter(test).map((block) => block.id));
  /** @type {(block?: Block) => boolean} */
  const isDominated = (block) => {
    while (block && block !== selected) block = byId.get(block.dominator ?? -1);
    return block !== undefined;
  };
  const header = selected?.loops.at(-1);
  if (overlay === "dominators" && selected) return those(isDominated);
  if (overlay === "loops")
    return those((block) =>
      header === undefined ? block.loops.length : block.loops.includes(header),
    );
  if (overlay === "liveness" && value !== null)
    return those((block) => holdsValue(block) || block.live?.includes(value));
  return null;
}

/** @type {(blocks: Block[]) => string} */
function legendOfOverlay(blocks) {
  switch (place.overlay) {
    case "dominators":
      return "Click a block to see the blocks that it dominates: those that cannot be reached without passing through it.";
    case "loops":
      return "The blocks of loops stand out. Click one to see only its own loop.";
    case "liveness":
      return blocks.some((block) => block.live)
        ? "Click a value to see the blocks in which it is live: defined already, and still to be used."
        : "Liveness is shown for steps on SSA, in functions of up to 500 blocks. For machine code, see the live ranges.";
    case "ranges":
      return "A column is a register, and a bar is a value that lives in it. Hatched bars are spilled to the stack.";
    default:
      // A graph that is only an excerpt says so in its caption, which may be out of sight.
      return (
        [...pane("graph").querySelectorAll(".graph > text")].find((it) =>
          it.textContent?.startsWith("Only"),
        )?.textContent ?? ""
      );
  }
}
