// The graph at the chosen moment. The compiler has said where every box and arrow of the step
// goes, and we draw those that exist now.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */

/** How far a loop's frame stands out from its blocks, and from the frames inside it. */
const FRAME_GAP = 6;
const ARROW_KINDS = ["plain", "true", "false", "back", "gone"];

/**
 * The picture, and what it has to admit to leaving out.
 * @type {(moment: Moment) => {picture: HTMLElement, note: string}}
 */
function drawPicture(moment) {
  const { reel } = place;
  if (moment.picture !== null) {
    const layout = reel.pictures[moment.picture];
    const ids = new Set(layout.boxes.map(([id]) => id));
    const blocks = moment.code.flatMap(({ id }) => id ?? []);
    const drawn = blocks.filter((id) => ids.has(id)).length;
    const notes = [];
    if (drawn < blocks.length) {
      notes.push(
        `Only ${drawn} of ${blocks.length} blocks are drawn. --focus=LINE picks another part.`,
      );
    }
    if (moment.hot) notes.push("The thick arrows are the profile's hot paths.");
    return { picture: drawGraph(layout, moment), note: notes.join(" ") };
  }

  // Until there are blocks, the picture is of the syntax tree.
  if (!reel.tree) return { picture: element("div", "picture"), note: "" };
  const nodes = reel.tree.blocks.map((index) => reel.blocks[index]);
  const tree = { ...moment, form: "AST", code: nodes, shown: nodes, earlier: [] };
  const picture = drawGraph(reel.pictures[reel.tree.picture], tree);
  picture.classList.add("tree");
  const what = moment.form === "AST" ? "" : "This is the syntax tree, as the parser makes it. ";
  return { picture, note: what + reel.tree.note };
}

/** @type {(layout: Picture, moment: Moment) => HTMLElement} */
function drawGraph(layout, moment) {
  const { width, height } = layout;
  const picture = element("div", "picture");
  Object.assign(picture.style, { width: `${width}px`, height: `${height}px` });
  const shown = new Map(moment.shown.map((block) => [block.id, block]));
  const routed = new Set(layout.routes.map(([from, to]) => `${from} ${to}`));

  /** @type {Map<?number, Area>} */
  const areas = new Map();
  for (const [id, [left, top, boxWidth, boxHeight], rows] of layout.boxes) {
    const block = shown.get(id);
    if (!block) continue;
    const exits = block.mark === "removed" ? [] : block.exits;
    const strays = exits.filter(([target]) => !routed.has(`${id} ${target}`));
    const names = strays.flatMap(([target]) => shown.get(target)?.title.split("(")[0] ?? []);
    const box = boxElement(block, rows, names, moment);
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${boxWidth}px` });
    picture.append(box);
    const bottom = top + (boxHeight / rows) * box.children.length;
    areas.set(id, { left, top, right: left + boxWidth, bottom });
  }

  const frames = loopFrames(shapeOf(moment.code), areas);
  const arrows = arrowElements(layout, moment, areas);
  picture.prepend(svgElement("svg", { width, height }, ...arrowheads(), ...frames, ...arrows));
  return picture;
}

/**
 * A block in at most so many rows. `strays` are the blocks that it leads to with no arrow.
 * @type {(block: Block, rows: number, strays: string[], moment: Moment) => HTMLElement}
 */
function boxElement(block, rows, strays, moment) {
  const box = element("div", `box ${block.mark ?? ""}`);
  if (block.title) {
    box.dataset.block = String(block.id);
    const isHeader = shapeOf(moment.code).loops.get(block.id)?.at(-1) === block.id;
    box.append(element("div", isHeader ? "heading header" : "heading", block.title));
  }
  const room = rows - box.children.length - Math.min(1, strays.length);
  const all = [...block.lines.keys()];
  // When they do not all fit, the lines that are gone give way first.
  const present = all.filter((index) => !isGone(block.signs?.[index]));
  const fitting =
    all.length <= room ? all : present.slice(0, present.length === room ? room : room - 1);
  box.append(...fitting.map((index) => lineElement(block, index, moment)));
  if (fitting.length < all.length && fitting.length < room) {
    box.append(element("div", "quiet", `… and ${all.length - fitting.length} more lines`));
  }
  if (strays.length > 0) {
    const note = element("div", "quiet", `→ ${strays.join(", ")}`);
    note.title = `No arrow is drawn to ${strays.join(", ")}`;
    box.append(note);
  }
  return box;
}

/**
 * The edges of the moment, and in a diff those that have just gone.
 * @type {(layout: Picture, moment: Moment, areas: Map<?number, Area>) => SVGElement[]}
 */
function arrowElements(layout, { code, earlier, hot = [] }, areas) {
  /** @type {(blocks: Block[]) => Map<string, string>} */
  const labelsOf = (blocks) =>
    new Map(blocks.flatMap(({ id, exits }) => exits.map(([to, label]) => [`${id} ${to}`, label])));
  const labels = labelsOf(code);
  const oldLabels = labelsOf(earlier);
  const hotKeys = new Set(hot.map(([from, to]) => `${from} ${to}`));

  const arrows = [];
  for (const [from, to, moves, labelAt] of layout.routes) {
    const key = `${from} ${to}`;
    const [start, end] = [areas.get(from), areas.get(to)];
    const label = labels.get(key) ?? oldLabels.get(key);
    if (!start || !end || label === undefined) continue;
    let kind = label === "true" || label === "false" ? label : "plain";
    if (closesCycle(shapeOf(code), from, to)) kind = "back";
    if (!labels.has(key)) kind = "gone";
    const spline = [...moves];
    for (let at = 2; at < spline.length; at++) spline[at] += spline[at - 2];
    const path = { d: pathBetween(start, spline, end), "marker-end": `url(#head-${kind})` };
    const arrow = svgElement("g", { class: `arrow ${kind}`, "data-edge": key });
    arrow.classList.toggle("hot", hotKeys.has(key));
    arrow.append(svgElement("path", path));
    if (labelAt) arrow.append(svgElement("text", { x: labelAt[0], y: labelAt[1] }, label));
    arrows.push(arrow);
  }
  return arrows;
}

/**
 * A box may be shorter now than the room that it was given, so the spline is drawn on to meet it.
 * @type {(start: Area, spline: number[], end: Area) => string}
 */
function pathBetween(start, spline, end) {
  const [firstX, firstY, ...curves] = spline;
  const [lastX, lastY] = spline.slice(-2);
  const head = lastY > end.bottom + 2 ? `L ${lastX} ${end.bottom}` : "";
  const tail = `M ${firstX} ${Math.min(firstY, start.bottom)} L ${firstX} ${firstY}`;
  return `${tail} C ${curves.join(" ")} ${head}`;
}

/**
 * A shaded frame for each loop. If one would take in a stranger, each block gets its own instead.
 * @type {(shape: Shape, areas: Map<?number, Area>) => SVGElement[]}
 */
function loopFrames({ loops }, areas) {
  const drawn = [...areas].map(([id, area]) => ({ area, headers: loops.get(id) }));
  const allHeaders = new Set(drawn.flatMap(({ headers }) => headers ?? []));
  return [...allHeaders].flatMap((header) => {
    const inside = [];
    for (const { area, headers = [] } of drawn) {
      if (!headers.includes(header)) continue;
      inside.push(grown(area, FRAME_GAP * (headers.length - headers.indexOf(header))));
    }
    const whole = inside.reduce(enclosing);
    const isStranger = (/** @type {(typeof drawn)[0]} */ { area, headers }) =>
      headers && !headers.includes(header) && overlap(area, whole);
    return (drawn.some(isStranger) ? inside : [whole]).map(({ left, top, right, bottom }) => {
      const size = { x: left, y: top, width: right - left, height: bottom - top, rx: FRAME_GAP };
      return svgElement("rect", { class: "loop", ...size });
    });
  });
}

/** @type {(area: Area, by: number) => Area} */
function grown({ left, top, right, bottom }, by) {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

/** @type {(a: Area, b: Area) => Area} */
function enclosing(a, b) {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/** @type {(a: Area, b: Area) => boolean} */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** @type {() => SVGElement[]} */
function arrowheads() {
  const size = { markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 6, refX: 7, refY: 3 };
  return ARROW_KINDS.map((kind) => {
    const marker = { id: `head-${kind}`, class: kind, orient: "auto", ...size };
    return svgElement("marker", marker, svgElement("path", { d: "M 0 0 L 8 3 L 0 6 Z" }));
  });
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}
