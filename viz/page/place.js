// Where the reader is. The address holds all of it, so reloading or sharing a link keeps the place.

/**
 * @typedef {object} Place
 * @property {Reel} reel
 * @property {number} step
 * @property {?number} rewrite Which of the step's decisions is shown alone.
 * @property {string} view "before", "diff" or "after".
 * @property {string} overlay "dominators", "loops", "liveness", "ranges" or nothing.
 * @property {?number} value The selection is one value, one source row or one block.
 * @property {?number} row
 * @property {?number} block
 */

const NUMBERS = /** @type {const} */ (["rewrite", "value", "row", "block"]);
const NOTHING_SELECTED = { value: null, row: null, block: null };

let place = placeInAddress();

/** @type {() => Place} */
function placeInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const reel = film.reels.find((it) => it.name === fields.get("function")) ?? film.reels[0];
  const stepNamed = (/** @type {?string} */ name) => reel.steps.findIndex((it) => it.name === name);
  const step = stepNamed(fields.get("step"));
  const [rewrite, value, row, block] = NUMBERS.map((name) => {
    const number = Number.parseInt(fields.get(name) ?? "", 10);
    return number >= 0 ? number : null;
  });
  return {
    reel,
    step: step < 0 ? stepNamed("lower") : step,
    rewrite: reel.steps[step]?.decisions[rewrite ?? -1] ? rewrite : null,
    view: fields.get("view") ?? "diff",
    overlay: fields.get("overlay") ?? "",
    value,
    row: film.source[row ?? -1] ? row : null,
    block,
  };
}

/** @type {(changes: Partial<Place>) => void} */
function go(changes) {
  const previous = place;
  place = { ...place, ...changes };
  const fields = new URLSearchParams({
    function: place.reel.name,
    step: place.reel.steps[place.step].name,
  });
  if (place.view !== "diff") fields.set("view", place.view);
  if (place.overlay) fields.set("overlay", place.overlay);
  for (const name of NUMBERS) {
    if (place[name] !== null) fields.set(name, String(place[name]));
  }
  history.replaceState(null, "", `#${fields}`);
  render(previous);
}

/** @type {(step: number, rewrite?: ?number) => void} */
function goToStep(step, rewrite = null) {
  const keepsChart = place.reel.steps[step].pass === "regalloc";
  go({ step, rewrite, overlay: place.overlay === "ranges" && !keepsChart ? "" : place.overlay });
}

/** @type {(selection: {value?: ?number, row?: ?number, block?: ?number}) => void} */
function select(selection) {
  go({ ...NOTHING_SELECTED, ...selection });
}
