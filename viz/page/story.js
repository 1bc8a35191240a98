// The life of a value: every decision that touched it, from lowering to its register or its end.

/** The most values of one source line whose lives are told. */
const STORY_LIMIT = 40;

/** @typedef {{step: number, rewrite: ?number, what: string, why: string, minor?: boolean}} Happening */

/** @type {() => void} */
function renderStory() {
  const { value, row } = place;
  const hint = element(
    "p",
    "quiet",
    "Click a source line, an instruction or a value to follow it through every step.",
  );
  const parts =
    value !== null ? lifeElements(value, lifeOf(value)) : row !== null ? rowElements(row) : [hint];
  pane("story").replaceChildren(...parts);
  pane("story").scrollTop = 0;
}

/**
 * What the passes had to say of a line, and then how each of its instructions ended.
 * @type {(row: number) => HTMLElement[]}
 */
function rowElements(row) {
  const { reel } = place;
  const said = new Set();
  const remarks = reel.steps.flatMap((step, index) =>
    step.decisions.flatMap((decision, rewrite) => {
      if (decision.row !== row || !decision.notable || said.has(decision.message)) return [];
      said.add(decision.message);
      const item = decisionItem({ ...decision, row: null }, () => goToStep(index, rewrite));
      item.children[0].append(`${step.name} `);
      return [item];
    }),
  );
  const values = new Set(
    reel.lines.flatMap(([, value, from]) => (from === row && value !== null ? [value] : [])),
  );
  const lives = [...values].slice(0, STORY_LIMIT).flatMap((value) =>
    lifeElements(
      value,
      lifeOf(value).filter((it) => !it.minor),
    ),
  );
  return remarks.length + lives.length > 0
    ? [...remarks, ...lives]
    : [element("p", "quiet", "No instruction comes from this line.")];
}

/** @type {(value: number, life: Happening[]) => HTMLElement[]} */
function lifeElements(value, life) {
  const text = place.reel.lines.find((line) => line[1] === value)?.[0] ?? `v${value}`;
  const item = (/** @type {Happening} */ { step, rewrite, what, why }) =>
    button(
      "item",
      () => goToStep(step, rewrite),
      element("b", "", place.reel.steps[step].name),
      " ",
      ...prose(what),
      element("span", "aside", ...prose(why)),
    );
  return [standingFor(element("h3", "", text), value, null), ...life.map(item)];
}

/** @type {(value: number) => Happening[]} */
function lifeOf(value) {
  const { reel } = place;
  /** @type {Happening[]} */
  const life = [];
  reel.steps.forEach(({ pass, decisions }, step) => {
    const add = (/** @type {string} */ what, minor = false) =>
      life.push({ step, rewrite: null, what, why: "", minor });
    const texts = ["lower", "select"].includes(pass) ? textsOf(value, step) : [];
    if (pass === "lower" && texts.length > 0) add("creates it from the source", true);
    if (pass === "select" && texts.length > 0)
      add(`makes it ${texts.map((text) => `\`${text}\``).join(", ")}`);
    if (pass === "select" && texts.length === 0 && textsOf(value, step - 1).length > 0)
      add("needs no instruction for it alone");
    if (pass === "regalloc") {
      const places = new Set(
        reel.allocation?.ranges.filter((range) => range[1] === value).map((range) => range[4]),
      );
      if (places.size > 0) add([...places].map(wordsForPlace).join(", and "));
    }
    decisions.forEach(({ edits, message, notable }, rewrite) => {
      const what = edits.flatMap((edit) => wordsForEdit(edit, value)).at(-1);
      const minor = /^(rewrites|uses)/.test(what ?? "") || (!notable && what?.startsWith("moves"));
      if (what) life.push({ step, rewrite, what, why: message, minor });
    });
  });
  return life;
}

/** @type {(value: number, step: number) => string[]} */
function textsOf(value, step) {
  const { reel } = place;
  const texts = [];
  for (const block of (lastChange(reel, step).blocks ?? []).map((index) => reel.blocks[index])) {
    for (const [index, line] of block.lines.entries()) {
      const [text, its] = reel.lines[line];
      if (its === value && !["removed", "left"].includes(block.marks[index])) texts.push(text);
    }
  }
  return texts;
}

/** @type {(where: string) => string} */
function wordsForPlace(where) {
  if (where === "stack") return "spills it to the stack";
  return where === "remade" ? "makes it again where it is needed" : `gives it \`${where}\``;
}

/** @type {(edit: Edit, value: number) => string[]} */
function wordsForEdit([edited, change, heir, where], value) {
  if (edited !== value)
    return heir?.[0] === value
      ? [`uses it in place of \`${valueNames().get(edited) ?? `v${edited}`}\``]
      : [];
  if (change === "replaced") return [`replaces it by \`${heir?.[1]}\``];
  if (change === "deleted" || !where) return change === "deleted" ? ["deletes it"] : [];
  const block =
    place.reel.blocks.findLast((it) => it.id === where[0] && !/^L\d|^$/.test(it.title))?.title ??
    `b${where[0]}`;
  if (change === "rewritten") return [`rewrites it as \`${place.reel.lines[where[2]][0]}\``];
  return [change === "moved" ? `moves it to \`${block}\`` : `creates it in \`${block}\``];
}
