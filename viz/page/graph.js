// The graph of the current step, which the compiler laid out. It pans and zooms.

/** Fitting a graph to the pane never makes it smaller than this, or larger than that. */
const FIT = { smallest: 0.45, largest: 1.1 };
/** A pointer that moves further than this is dragging, not clicking. */
const DRAG_DISTANCE = 4;

const camera = { x: 0, y: 0, scale: 1 };

/** @type {Map<Reel, string[]>} */
const graphsByReel = new Map();

/**
 * Unpacks the graphs of a function, and then draws the one that is wanted.
 * @type {(reel: Reel) => Promise<void>}
 */
async function unpackGraphs(reel) {
  const bytes = Uint8Array.from(atob(reel.graphs), (it) => it.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  graphsByReel.set(reel, await new Response(text).json());
  renderGraph();
  highlight();
}

/** @type {() => void} */
function renderGraph() {
  const { reel, step } = place;
  // Steps before the parser show the tree that is to come, and those after it the last picture made.
  const drawn =
    reel.steps.findLast((it, index) => index <= step && it.svg !== null) ??
    reel.steps.find((it) => it.svg !== null);
  // The compiler escaped every word of this markup.
  pane("graph").innerHTML = graphsByReel.get(reel)?.[drawn?.svg ?? -1] ?? "";
  pane("graph")
    .querySelectorAll("title")
    .forEach((it) => it.remove());
  const blocks = (drawn?.blocks ?? []).map((index) => reel.blocks[index]);
  const byId = new Map(blocks.map((block) => [`b${block.id}`, block]));
  for (const node of pane("graph").querySelectorAll("g")) {
    const block = byId.get(node.id);
    const [title, ...rows] = node.querySelectorAll("text");
    if (drawn?.form === "AST" && /^n\d+$/.test(node.id)) {
      standingFor(title, null, reel.lines[blocks[0].lines[Number(node.id.slice(1))]][2]);
    } else if (block) {
      node.dataset.block = String(block.id);
      node.classList.toggle("changed", block.marks.length > 0);
      block.lines.slice(0, rows.length).forEach((line, index) => {
        standingFor(rows[index], reel.lines[line][1], reel.lines[line][2]);
      });
    }
  }
  fitGraph();
}

/** @type {() => void} */
function fitGraph() {
  const [svg, frame] = [pane("graph").querySelector("svg"), pane("graph").getBoundingClientRect()];
  if (!svg) return;
  const [width, height] = [svg.width.baseVal.value, svg.height.baseVal.value];
  const fitting = Math.min(frame.width / width, frame.height / height) * 0.97;
  const scale = Math.max(FIT.smallest, Math.min(FIT.largest, fitting));
  moveCamera({ scale, x: (frame.width - width * scale) / 2, y: 6 });

  // A graph that is still too big is shown from its first change, or else from its first block.
  const start = (
    svg.querySelector(".changed") ?? svg.querySelector(".node")
  )?.getBoundingClientRect();
  if (start && width * scale > frame.width) {
    panGraph(frame.left + frame.width / 2 - (start.left + start.width / 2), 0);
  }
  if (start && start.bottom > frame.bottom) panGraph(0, frame.top + 6 - start.top);
}

/** @type {(to: Partial<typeof camera>) => void} */
function moveCamera(to) {
  const { x, y, scale } = Object.assign(camera, to);
  pane("graph")
    .querySelector("svg")
    ?.style.setProperty("transform", `translate(${x}px, ${y}px) scale(${scale})`);
}

/** @type {(dx: number, dy: number) => void} */
function panGraph(dx, dy) {
  moveCamera({ x: camera.x + dx, y: camera.y + dy });
}

/**
 * Zooms so that the point under the pointer, or else the middle, stays where it is.
 * @type {(factor: number, pointer?: MouseEvent) => void}
 */
function zoomGraph(factor, pointer) {
  const frame = pane("graph").getBoundingClientRect();
  const [x, y] = pointer
    ? [pointer.clientX - frame.left, pointer.clientY - frame.top]
    : [frame.width / 2, frame.height / 2];
  moveCamera({
    scale: camera.scale * factor,
    x: x - (x - camera.x) * factor,
    y: y - (y - camera.y) * factor,
  });
}

/** @type {() => void} */
function listenToGraph() {
  const graph = pane("graph");
  let travelled = 0;
  graph.addEventListener("pointerdown", () => (travelled = 0));
  graph.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) return;
    travelled += Math.abs(event.movementX) + Math.abs(event.movementY);
    panGraph(event.movementX, event.movementY);
  });
  graph.addEventListener("click", (event) => travelled > DRAG_DISTANCE && event.stopPropagation());
  graph.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoomGraph(Math.exp(-event.deltaY / 500), event);
  });
}
