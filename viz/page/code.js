// The source, the code at the current step, and the reasons for its changes.

/** In code of more lines than this, blocks that the step left alone fold away. */
const FOLDING_SIZE = 300;
/** How many blocks or reasons are put on the page at a time. */
const BATCH = 200;

/** @type {() => void} */
function renderSource() {
  const { reel } = place;
  const remarked = reel.steps
    .flatMap((step) => step.decisions)
    .flatMap((it) => [it.row, ...it.labels.map(([row]) => row)]);
  const wanted = new Set([...reel.rows, ...reel.lines.map((line) => line[2]), ...remarked]);
  const rows = [...film.source.keys()].filter((row) => wanted.has(row));
  rows.sort(
    (a, b) =>
      film.source[a].file.localeCompare(film.source[b].file) ||
      film.source[a].number - film.source[b].number,
  );

  const lines = document.createDocumentFragment();
  rows.forEach((row, index) => {
    const [{ file, number, text }, above] = [film.source[row], film.source[rows[index - 1]]];
    if (above?.file !== file) lines.append(element("div", "gap", file));
    else if (above.number + 1 < number) lines.append(element("div", "gap", "⋯"));
    const line = standingFor(element("div", "line", text), null, row);
    line.dataset.number = String(number);
    lines.append(line);
  });
  pane("source").replaceChildren(lines);
  reveal(pane("source"), `[data-row="${reel.rows[0]}"]`);
}

/** @type {() => void} */
function renderCode() {
  const { reel, step, rewrite, view } = place;
  const { form, name, pass, decisions } = reel.steps[step];
  const guide = film.guides[pass];
  pane("title").textContent = pass === "source" ? "The source" : `${form} after ${name}`;
  pane("guide").replaceChildren(
    ...(guide ? [...prose(guide.text), element("i", "", ` Chapter: ${guide.chapter}.`)] : []),
  );

  const marked = rewrite === null ? blocksAt(reel, step) : replay(reel, step, rewrite);
  const startsForm = step > 0 && (reel.steps[step - 1].form !== form || pass === "regalloc");
  const blocks =
    view === "diff"
      ? marked
      : view === "before" && startsForm
        ? oneSide(blocksAt(reel, step - 1), "after")
        : oneSide(marked, view === "before" ? "before" : "after");
  const reasons = reasonsByValue(rewrite === null ? decisions : [decisions[rewrite]]);
  const shownForm = view === "before" && startsForm ? reel.steps[step - 1].form : form;

  pane("code").classList.toggle("plain", !["SSA", "LIR"].includes(shownForm));
  pane("code").replaceChildren();
  const titles = new Map(blocks.map((block) => [block.id, block.title.split("(")[0]]));
  const draw = (/** @type {Block} */ block) => blockElement(block, shownForm, titles, reasons);
  const folds = blocks.reduce((sum, block) => sum + block.lines.length, 0) > FOLDING_SIZE;
  const changed = blocks.filter((block) => block.marks.length > 0);
  if (folds && changed.length > 0) {
    pane("code").append(
      element(
        "p",
        "quiet",
        `Only the ${changed.length} of ${blocks.length} blocks that changed are shown. “after” shows all.`,
      ),
    );
  }
  appendInBatches(pane("code"), folds && changed.length > 0 ? changed : blocks, draw);
  reveal(pane("code"), ".added, .removed, .arrived");
}

/** @type {<T>(parent: HTMLElement, items: T[], draw: (item: T) => HTMLElement) => void} */
function appendInBatches(parent, items, draw) {
  parent.append(...items.slice(0, BATCH).map(draw));
  if (items.length <= BATCH) return;
  const more = button(
    "item quiet",
    () => {
      more.remove();
      appendInBatches(parent, items.slice(BATCH), draw);
      highlight();
    },
    `Show more (${items.length - BATCH} left)`,
  );
  parent.append(more);
}

/**
 * For each value, the last decision that was about it. A rewritten user is only a consequence.
 * @type {(decisions: Decision[]) => Map<?number, Decision>}
 */
function reasonsByValue(decisions) {
  /** @type {Map<?number, Decision>} */
  const reasons = new Map();
  for (const decision of decisions) {
    for (const [value, change] of decision.edits) {
      if (change !== "rewritten" || !reasons.has(value)) reasons.set(value, decision);
    }
  }
  return reasons;
}

/** @type {(block: Block, form: string, titles: Map<number, string>, reasons: Map<?number, Decision>) => HTMLElement} */
function blockElement(block, form, titles, reasons) {
  const made = element("div", `block ${block.mark}`);
  if (block.title) {
    made.dataset.block = String(block.id);
    made.append(
      element(
        "div",
        "heading",
        element("span", "", `${block.title}:`),
        element("small", "", overlayNote(block, titles)),
      ),
    );
  }
  if (place.overlay === "loops") made.style.setProperty("--depth", String(block.loops.length));

  // A reason stands under the last of a run of changed lines that share it.
  const reasonAt = (/** @type {number} */ index) =>
    (block.marks[index] ?? "kept") === "kept"
      ? undefined
      : reasons.get(place.reel.lines[block.lines[index]][1]);
  block.lines.forEach((line, index) => {
    made.append(lineElement(place.reel.lines[line], block.marks[index] ?? "kept", form));
    const reason = reasonAt(index);
    if (reason && reason !== reasonAt(index + 1))
      made.append(element("div", "reason", "↳ ", ...prose(reason.message)));
  });
  return made;
}

/** @type {(line: Line, mark: Mark, form: string) => HTMLElement} */
function lineElement([text, value, row, dead], mark, form) {
  const parts =
    form === "tokens"
      ? text.split("\n").map((token) => element("span", "token", token))
      : form === "SSA"
        ? withOperands(text)
        : [text];
  return standingFor(
    element("div", `line ${mark}${dead && mark !== "removed" ? " dead" : ""}`, ...parts),
    value,
    row,
  );
}

/**
 * An instruction's text, with each value in it made clickable. A block's name looks like a value's,
 * so a word counts only if some instruction defines it.
 * @type {(text: string) => (Node | string)[]}
 */
function withOperands(text) {
  return text.split(/([^\s,:()[\]]+)/).map((word) => {
    const value = Number(/(?:^v|\.)(\d+)$/.exec(word)?.[1]);
    return valueNames().get(value) === word
      ? standingFor(element("span", "operand", word), value, null)
      : word;
  });
}

/** @type {WeakMap<Reel, Map<number, string>>} */
const namesByReel = new WeakMap();

/**
 * How each value of the current function is spelled, the last time that it is.
 * @type {() => Map<number, string>}
 */
function valueNames() {
  const { reel } = place;
  const names = namesByReel.get(reel) ?? new Map();
  if (!namesByReel.has(reel)) {
    for (const [text, value] of reel.lines) {
      const name = /^([^%\s]\S*) = /.exec(text)?.[1];
      if (name && value !== null) names.set(value, name);
    }
    namesByReel.set(reel, names);
  }
  return names;
}

/** @type {(block: Block, titles: Map<number, string>) => string} */
function overlayNote({ id, dominator, loops, live }, titles) {
  const header = loops.at(-1);
  switch (place.overlay) {
    case "dominators":
      return titles.has(dominator ?? -1)
        ? `immediate dominator: ${titles.get(dominator ?? -1)}`
        : "";
    case "loops":
      if (header === undefined) return "";
      return `${header === id ? "loop header" : `in the loop of ${titles.get(header) ?? "another block"}`}, depth ${loops.length}`;
    case "liveness":
      return live
        ? `live in: ${live.map((value) => valueNames().get(value)).join(", ") || "nothing"}`
        : "";
    default:
      return "";
  }
}

/** @type {() => void} */
function renderReasons() {
  const { decisions, blocks } = place.reel.steps[place.step];
  pane("reasons").replaceChildren();
  if (decisions.length === 0) {
    const text = blocks
      ? "This step works on all of the code at once, and not by separate rewrites."
      : "This pass found nothing to do.";
    pane("reasons").append(element("p", "quiet", text));
  }
  const first = Math.max(0, (place.rewrite ?? 0) - BATCH / 2);
  appendInBatches(pane("reasons"), [...decisions.keys()].slice(first), (index) => {
    const item = decisionItem(decisions[index], () =>
      go({ rewrite: index === place.rewrite ? null : index }),
    );
    item.ariaCurrent = String(index === place.rewrite);
    return item;
  });
  reveal(pane("reasons"), '[aria-current="true"]');
}

/** @type {(decision: Decision, action: () => void) => HTMLElement} */
function decisionItem({ applied, message, row, labels, notes }, action) {
  const at = (/** @type {?number} */ it) => (it === null ? "" : `line ${film.source[it].number}: `);
  return button(
    applied ? "item" : "item declined",
    action,
    element("b", "", applied ? "✓ " : "✗ "),
    element("small", "", at(row)),
    ...prose(message),
    ...labels.map(([where, text]) => element("span", "aside", at(where), ...prose(text))),
    ...notes.map((note) => element("span", "aside", ...prose(note))),
  );
}

/**
 * Goes to the next or the previous rewrite. Beyond either end is the pass as a whole.
 * @type {(direction: number) => void}
 */
function rewriteBy(direction) {
  const { length } = place.reel.steps[place.step].decisions;
  const next = (place.rewrite ?? (direction > 0 ? -1 : length)) + direction;
  go({ rewrite: next >= 0 && next < length ? next : null });
}
