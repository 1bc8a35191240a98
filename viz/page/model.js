// The film as the compiler wrote it into the page, and the small tools that every pane uses.
// A *row* is a position in `film.source`. A *value* is an SSA value's id, which is never reused.

/** @typedef {"kept" | "added" | "removed" | "arrived" | "left"} Mark */
/** @typedef {[text: string, value: ?number, row: ?number, dead: boolean]} Line */

/**
 * @typedef {object} Block
 * @property {number} id
 * @property {string} title
 * @property {Mark} mark
 * @property {number[]} lines Positions in the reel's table of lines.
 * @property {Mark[]} marks One for each line, or none if all are kept.
 * @property {?number} dominator
 * @property {number[]} loops The headers of the loops around it, outermost first.
 * @property {?number[]} live The values that are live on entry.
 */

/**
 * @typedef {[value: number, change: "created" | "rewritten" | "moved" | "replaced" | "deleted",
 *   heir: ?[value: number, name: string],
 *   place: ?[block: number, previous: ?number, line: number]]} Edit
 */

/**
 * @typedef {object} Decision
 * @property {boolean} applied
 * @property {string} message
 * @property {boolean} notable
 * @property {?number} row
 * @property {[row: ?number, text: string][]} labels
 * @property {string[]} notes
 * @property {Edit[]} edits
 */

/**
 * @typedef {object} Step
 * @property {string} name As `--after` spells it.
 * @property {string} pass
 * @property {string} form
 * @property {number} microseconds
 * @property {number} count
 * @property {?number[]} blocks Positions in the reel's table of blocks, or null if nothing changed.
 * @property {?number} svg Its place among the reel's graphs.
 * @property {Decision[]} decisions
 */

/** @typedef {[name: string, value: ?number, first: number, last: number, place: string]} LiveRange */

/**
 * @typedef {object} Reel One function's history.
 * @property {string} name
 * @property {number[]} rows
 * @property {Line[]} lines
 * @property {Block[]} blocks
 * @property {Step[]} steps
 * @property {string} graphs A JSON list of SVG texts, compressed with zlib, in base 64.
 * @property {?{lines: number[], ranges: LiveRange[]}} allocation
 * @property {boolean} deleted
 */

/**
 * @typedef {object} Film
 * @property {Reel[]} reels
 * @property {{file: string, number: number, text: string}[]} source
 * @property {Record<string, {chapter: string, text: string}>} guides
 * @property {?string} note
 */

/** @type {Film} */
const film = JSON.parse(pane("film").textContent ?? "");

// Every history starts with the source itself.
for (const reel of film.reels) {
  const lines = reel.rows.map(
    (row) => reel.lines.push([film.source[row].text, null, row, false]) - 1,
  );
  const blocks = [reel.blocks.push({ ...emptyBlock(0, ""), lines }) - 1];
  const name = "source";
  reel.steps.unshift({
    name,
    pass: name,
    form: name,
    microseconds: 0,
    count: lines.length,
    blocks,
    svg: null,
    decisions: [],
  });
}

/** @type {(id: number, title: string) => Block} */
function emptyBlock(id, title) {
  return { id, title, mark: "kept", lines: [], marks: [], dominator: null, loops: [], live: null };
}

/**
 * The latest step, up to this one, that changed the code.
 * @type {(reel: Reel, step: number) => Step}
 */
function lastChange(reel, step) {
  return reel.steps.findLast((it, index) => index <= step && it.blocks) ?? reel.steps[0];
}

/**
 * The blocks after a step, with its changes marked.
 * @type {(reel: Reel, step: number) => Block[]}
 */
function blocksAt(reel, step) {
  const blocks = (lastChange(reel, step).blocks ?? []).map((index) => reel.blocks[index]);
  return reel.steps[step].blocks ? blocks : oneSide(blocks, "after");
}

/**
 * The code as it was before the marked changes, or as it is after them.
 * @type {(blocks: Block[], side: "before" | "after") => Block[]}
 */
function oneSide(blocks, side) {
  const absent = side === "after" ? ["removed", "left"] : ["added", "arrived"];
  return blocks
    .filter((block) => !absent.includes(block.mark))
    .map((block) => {
      const lines = block.lines.filter((_, index) => !absent.includes(block.marks[index]));
      return { ...block, mark: "kept", lines, marks: [] };
    });
}

/** @type {(id: string) => HTMLElement} */
function pane(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A new element. Strings among the children become text, never markup.
 * @type {(tag: string, classes: string, ...children: (Node | string)[]) => HTMLElement}
 */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/** @type {(classes: string, action: () => void, ...children: (Node | string)[]) => HTMLButtonElement} */
function button(classes, action, ...children) {
  const made = /** @type {HTMLButtonElement} */ (element("button", classes, ...children));
  made.addEventListener("click", action);
  return made;
}

/**
 * A sentence whose backquoted parts are code.
 * @type {(text: string) => (Node | string)[]}
 */
function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/**
 * Says what an element stands for, so that it can be clicked and lit.
 * @type {<T extends HTMLElement | SVGElement>(target: T, value: ?number, row: ?number) => T}
 */
function standingFor(target, value, row) {
  if (value !== null) target.dataset.value = String(value);
  if (row !== null) target.dataset.row = String(row);
  return target;
}

/**
 * Scrolls a pane, and only that pane, until something in it can be seen.
 * @type {(within: HTMLElement, selector: string) => void}
 */
function reveal(within, selector) {
  const [inner, outer] = [
    within.querySelector(selector)?.getBoundingClientRect(),
    within.getBoundingClientRect(),
  ];
  if (inner && (inner.top < outer.top || inner.bottom > outer.bottom)) {
    within.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
