// Playing a pass back one rewrite at a time, from its edit log.

/**
 * The code just after one decision of a step, with only that decision's edits marked.
 * @type {(reel: Reel, step: number, rewrite: number) => Block[]}
 */
function replay(reel, step, rewrite) {
  const marked = blocksAt(reel, step);
  const { decisions } = reel.steps[step];
  if (!decisions.some((decision) => decision.edits.length > 0)) return marked;

  // Every block of either side, holding what it held before the pass.
  const before = new Map(oneSide(marked, "before").map((block) => [block.id, block.lines]));
  /** @type {Map<number, Block>} */
  const blocks = new Map(
    marked.map((block) => [
      block.id,
      { ...block, mark: "kept", lines: before.get(block.id) ?? [], marks: [] },
    ]),
  );
  /** @type {Map<?number, Block>} */
  const homes = new Map();
  for (const block of blocks.values()) {
    for (const line of block.lines) homes.set(reel.lines[line][1], block);
  }
  for (const decision of decisions.slice(0, rewrite)) {
    for (const block of applyEdits(reel, decision.edits, blocks, homes)) {
      Object.assign(block, oneSide([block], "after")[0]);
    }
  }
  applyEdits(reel, decisions[rewrite].edits, blocks, homes);
  return [...blocks.values()].filter((block) => block.lines.length > 0);
}

/**
 * Marks the old line of each edited value as gone, and puts in its new one. Gives the blocks touched.
 * @type {(reel: Reel, edits: Edit[], blocks: Map<number, Block>, homes: Map<?number, Block>) => Set<Block>}
 */
function applyEdits(reel, edits, blocks, homes) {
  /** @type {Set<Block>} */
  const touched = new Set();
  const touch = (/** @type {Block} */ block) => {
    if (!touched.has(block))
      Object.assign(block, { lines: [...block.lines], marks: block.lines.map(() => "kept") });
    touched.add(block);
    return block;
  };
  const places = new Map(edits.map(([value, , , where]) => [value, where]));
  const moved = new Set(edits.filter(([, change]) => change === "moved").map(([value]) => value));
  for (const value of places.keys()) {
    const home = homes.get(value);
    if (!home) continue;
    touch(home).marks[home.lines.findIndex((line) => reel.lines[line][1] === value)] = moved.has(
      value,
    )
      ? "left"
      : "removed";
    homes.delete(value);
  }

  for (const value of predecessorsFirst(places)) {
    const [id, previous, line] = /** @type {[number, ?number, number]} */ (places.get(value));
    const block = touch(blocks.get(id) ?? emptyBlock(id, `b${id}`));
    const isGone = (/** @type {number} */ index) =>
      ["removed", "left"].includes(block.marks[index]);
    let at =
      block.lines.findIndex((it, index) => reel.lines[it][1] === previous && !isGone(index)) + 1;
    while (isGone(at)) at += 1;
    block.lines.splice(at, 0, line);
    block.marks.splice(at, 0, moved.has(value) ? "arrived" : "added");
    blocks.set(id, block);
    homes.set(value, block);
  }
  return touched;
}

/**
 * The values that have a new place, each after the one that it is to follow.
 * @type {(places: Map<number, Edit[3]>) => Set<number>}
 */
function predecessorsFirst(places) {
  /** @type {Set<number>} */
  const order = new Set();
  for (const last of places.keys()) {
    const chain = [];
    for (
      let value = last;
      places.get(value) && !order.has(value);
      value = places.get(value)?.[1] ?? -1
    ) {
      chain.push(value);
    }
    for (const value of chain.reverse()) order.add(value);
  }
  return order;
}
