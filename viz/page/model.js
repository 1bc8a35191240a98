// The film, as the compiler wrote it into the page.
// A *row* is a position in `film.source`. A *value* is an SSA value's id, which is never reused.
// A *sign* says what happened to a line: " " kept, "+" added, "-" removed, ">" arrived, "<" left.

/**
 * What an SSA instruction reads is a list of values. A phi reads each at the end of some block.
 * @typedef {[text: string, value: ?number, rows: number[],
 *   reads: ?(number | [value: number, block: number])[]]} Line
 */

/** @typedef {[target: number, label: string]} Exit */

/**
 * @typedef {object} Block
 * @property {?number} id Null for text that is no block of a graph.
 * @property {string} title
 * @property {number[]} lines Positions in the reel's table of lines.
 * @property {Exit[]} exits
 * @property {"added" | "removed" | "arrived"} [mark]
 * @property {string} [signs] One for each line, unless all are kept.
 */

/**
 * @typedef {object} Patch What one rewrite did to one block. A block with no lines is gone.
 * @property {number} block
 * @property {number} start How many lines come before the first that changed.
 * @property {number[]} lines From there to the last that changed, the lines of both sides.
 * @property {string} signs
 * @property {string} [title]
 * @property {[start: number, count: number, others: Exit[]]} [exits] Those that are replaced.
 */

/**
 * @typedef {[value: number, change: "deleted"]
 *   | [value: number, change: "created" | "moved", block: string]
 *   | [value: number, change: "rewritten", line: number]
 *   | [value: number, change: "replaced", name: string, heir: number]} Edit
 */

/**
 * @typedef {object} Decision
 * @property {boolean} applied
 * @property {string} message
 * @property {boolean} notable
 * @property {?number} row
 * @property {[row: ?number, text: string][]} [labels]
 * @property {string[]} [notes]
 * @property {Edit[]} [edits]
 * @property {Patch[]} [patches]
 * @property {[blocks: number[], previous: number]} [placed] Blocks that now follow another.
 */

/**
 * @typedef {object} Step
 * @property {string} name As `--after` spells it.
 * @property {string} pass
 * @property {string} guide Its key in `film.guides`.
 * @property {string} form
 * @property {number} microseconds
 * @property {number} count
 * @property {?number[]} blocks Positions in the reel's table of blocks, or null if nothing changed.
 * @property {number[]} dead The values that nothing needs after it.
 * @property {[from: number, to: number][]} [hot] The edges that a profile shows to be hot after it.
 * @property {?number} picture
 * @property {Decision[]} decisions
 */

/**
 * @typedef {object} Picture A place for every block and edge that exists at any moment of a step.
 * @property {number} width
 * @property {number} height
 * @property {[block: number, area: number[], rows: number][]} boxes
 * @property {[from: number, to: number, moves: number[], label: ?number[]][]} routes Each point
 *   of a spline is given from the one before.
 */

/** @typedef {[name: string, value: ?number, first: number, last: number, place: string]} LiveRange */

/**
 * @typedef {object} Reel One function's history.
 * @property {string} name
 * @property {number[]} rows
 * @property {Line[]} lines
 * @property {Block[]} blocks
 * @property {Step[]} steps
 * @property {Picture[]} pictures
 * @property {?{blocks: number[], picture: number, note: string}} tree The syntax tree's picture.
 * @property {?{lines: number[], ranges: LiveRange[]}} allocation
 * @property {boolean} deleted
 */

/**
 * @typedef {object} Film
 * @property {Reel[]} reels
 * @property {{file: string, number: number, text: string}[]} source
 * @property {Record<string, {chapter: string, page: string, text: string}>} guides
 * @property {?string} note
 */

/** @type {Film} */
const film = JSON.parse(document.getElementById("film")?.textContent ?? "");

// Every history starts with the source itself.
for (const reel of film.reels) {
  const lines = reel.rows.map(
    (row) => reel.lines.push([film.source[row].text, null, [row], null]) - 1,
  );
  reel.steps.unshift({
    name: "source",
    pass: "source",
    guide: "source",
    form: "source",
    microseconds: 0,
    count: lines.length,
    blocks: [reel.blocks.push({ id: null, title: "", lines, exits: [] }) - 1],
    dead: [],
    picture: null,
    decisions: [],
  });
}

/**
 * A function that works its answer out only once for each object.
 * @type {<K extends object, V>(work: (key: K) => V) => (key: K) => V}
 */
function remembering(work) {
  const answers = new WeakMap();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key);
  };
}

/**
 * The name of the SSA value that a line defines.
 * @type {(text: string) => string | undefined}
 */
function nameDefinedBy(text) {
  return /^([^%\s]\S*) = /.exec(text)?.[1];
}

/** Each value of a function by every name that it ever has, and the line that first shows each. */
const valuesOf = remembering((/** @type {Reel} */ reel) => {
  /** @type {Map<string | undefined, number>} */
  const byName = new Map();
  /** @type {Map<?number, Line>} */
  const firstLines = new Map();
  for (const line of reel.lines) {
    const [text, value] = line;
    if (value === null) continue;
    byName.set(nameDefinedBy(text), value);
    if (!firstLines.has(value)) firstLines.set(value, line);
  }
  return { byName, firstLines };
});
