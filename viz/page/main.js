// Putting the panes together, and listening to the reader.

const VIEWS = ["before", "diff", "after"];
/** Each overlay by its key. */
const OVERLAYS = { d: "dominators", l: "loops", i: "liveness", r: "ranges" };
const ZOOM_STEP = 1.25;
const PAN_STEP = 60;

/**
 * Draws again the panes that look different from how they did at the `previous` place.
 * @type {(previous: ?Place) => void}
 */
function render(previous) {
  const differs = (/** @type {(keyof Place)[]} */ ...names) =>
    ["reel", ...names].some((name) => {
      const key = /** @type {keyof Place} */ (name);
      return previous?.[key] !== place[key];
    });
  const focused = document.activeElement?.id;
  pane("graph").hidden = place.overlay === "ranges";
  pane("ranges").hidden = place.overlay !== "ranges";
  if (differs()) {
    document.title = `${place.reel.name} · glasscc`;
    /** @type {HTMLSelectElement} */ (pane("function")).value = place.reel.name;
    if (!graphsByReel.has(place.reel)) unpackGraphs(place.reel);
    renderTimeline();
    renderSource();
  }
  if (differs("step")) markCurrentStep();
  if (differs("step", "rewrite", "view", "overlay")) renderCode();
  if (differs("step", "rewrite")) renderReasons();
  if (differs("value", "row")) renderStory();
  if (place.overlay === "ranges") renderRanges();
  renderChoices();
  highlight();
  if (differs("step", "overlay")) {
    renderGraph();
    highlight();
  }
  if (place.rewrite === null && differs("step", "value", "row")) reveal(pane("code"), ".line.lit");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @type {() => void} */
function renderChoices() {
  /** @type {(id: string, label: string, action: () => void, pressed?: boolean) => HTMLButtonElement} */
  const choice = (id, label, action, pressed) => {
    const made = button("", action, label);
    made.id = id;
    if (pressed !== undefined) made.ariaPressed = String(pressed);
    return made;
  };
  pane("views").replaceChildren(
    ...VIEWS.map((view) => choice(`view-${view}`, view, () => go({ view }), view === place.view)),
  );
  pane("overlays").replaceChildren(
    ...Object.values(OVERLAYS).map((it) => {
      const made = choice(
        `overlay-${it}`,
        it === "ranges" ? "live ranges" : it,
        () => toggleOverlay(it),
        it === place.overlay,
      );
      made.disabled = it === "ranges" && !place.reel.allocation;
      return made;
    }),
  );
  pane("zoom").replaceChildren(
    choice("zoom-out", "−", () => zoomGraph(1 / ZOOM_STEP)),
    choice("zoom-in", "+", () => zoomGraph(ZOOM_STEP)),
    choice("zoom-fit", "fit", fitGraph),
  );
  const { length } = place.reel.steps[place.step].decisions;
  const where = place.rewrite === null ? ` all ${length} ` : ` ${place.rewrite + 1} of ${length} `;
  const stepper = [
    choice("rewrite-back", "‹", () => rewriteBy(-1)),
    where,
    choice("rewrite-next", "one by one ›", () => rewriteBy(1)),
  ];
  pane("rewrites").replaceChildren(...(length > 0 ? stepper : []));
}

/** @type {(overlay: string) => void} */
function toggleOverlay(overlay) {
  const step = place.reel.steps.findIndex((it) => it.pass === "regalloc");
  if (overlay === place.overlay) go({ overlay: "" });
  else if (overlay !== "ranges") go({ overlay });
  else if (step >= 0) go({ overlay, step, rewrite: null });
}

/**
 * Selects what an element stands for: a value if it can, or else a line, or else a block.
 * @type {(target: ?Element) => void}
 */
function selectElement(target) {
  const meant = target?.closest("[data-value], [data-row], [data-block]");
  const name = ["value", "row", "block"].find((it) => meant?.hasAttribute(`data-${it}`));
  if (meant && name) select({ [name]: Number(meant.getAttribute(`data-${name}`)) });
}

/** @type {?Element} */
let cursor = null;

/**
 * Selects the next or the previous line of the pane that has the focus.
 * @type {(direction: number) => void}
 */
function moveCursor(direction) {
  const within = pane(document.activeElement === pane("source") ? "source" : "code");
  const lines = [...within.querySelectorAll(".line[data-value], .line[data-row]")];
  const at =
    cursor?.classList.contains("lit") && lines.includes(cursor)
      ? lines.indexOf(cursor)
      : lines.findIndex((it) => it.classList.contains("lit"));
  cursor = lines[Math.max(0, Math.min(lines.length - 1, at + direction))] ?? null;
  selectElement(cursor);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => stepBy(-1),
  ArrowRight: () => stepBy(1),
  ArrowUp: () => moveCursor(-1),
  ArrowDown: () => moveCursor(1),
  ShiftArrowLeft: () => panGraph(PAN_STEP, 0),
  ShiftArrowRight: () => panGraph(-PAN_STEP, 0),
  ShiftArrowUp: () => panGraph(0, PAN_STEP),
  ShiftArrowDown: () => panGraph(0, -PAN_STEP),
  ",": () => rewriteBy(-1),
  ".": () => rewriteBy(1),
  v: () => go({ view: VIEWS[(VIEWS.indexOf(place.view) + 1) % VIEWS.length] }),
  "+": () => zoomGraph(ZOOM_STEP),
  "-": () => zoomGraph(1 / ZOOM_STEP),
  0: fitGraph,
  f: () => pane("function").focus(),
  t: () => document.documentElement.classList.toggle("dark"),
  Escape: () => go({ ...NOTHING_SELECTED, rewrite: null }),
  ...Object.fromEntries(
    Object.entries(OVERLAYS).map(([key, overlay]) => [key, () => toggleOverlay(overlay)]),
  ),
};

/** @type {() => void} */
function start() {
  const picker = /** @type {HTMLSelectElement} */ (pane("function"));
  picker.append(...film.reels.map((reel) => new Option(reel.name, reel.name)));
  picker.addEventListener("change", () => {
    const reel = film.reels[picker.selectedIndex];
    const stepNamed = (/** @type {string} */ name) =>
      reel.steps.findIndex((it) => it.name === name);
    const step = stepNamed(place.reel.steps[place.step].name);
    go({
      ...NOTHING_SELECTED,
      reel,
      step: step < 0 ? stepNamed("lower") : step,
      rewrite: null,
      overlay: "",
    });
  });
  pane("note").textContent = film.note;
  pane("theme").addEventListener("click", KEYS.t);
  document.documentElement.classList.toggle(
    "dark",
    matchMedia("(prefers-color-scheme: dark)").matches,
  );

  listenToGraph();
  document.addEventListener("click", (event) =>
    selectElement(event.target instanceof Element ? event.target : null),
  );
  document.addEventListener("keydown", (event) => {
    const action =
      KEYS[(event.shiftKey && event.key.startsWith("Arrow") ? "Shift" : "") + event.key];
    const isPicking =
      event.target === picker && !["ArrowLeft", "ArrowRight", "Escape"].includes(event.key);
    if (!action || isPicking || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.target === picker) picker.blur();
    action();
  });
  window.addEventListener("hashchange", () => go(placeInAddress()));
  window.addEventListener("resize", fitGraph);
  render(null);
}

start();
