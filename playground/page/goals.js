// The tabs above the result. Each stands for a goal on the command line, or for a menu of them.

/** @import { Work } from "./work.js" */

import { Command } from "./command.js";

const STAGES = [
  ["-E", "preprocessed"],
  ["--emit=tokens", "tokens"],
  ["--emit=ast", "syntax tree"],
  ["--emit=hir", "typed tree"],
  ["--emit=ssa", "SSA"],
  ["--emit=memssa", "memory SSA"],
  ["--emit=lir", "machine IR"],
  ["--emit=regalloc", "allocation"],
];

const GRAPHS = [
  ["--graph=cfg", "control flow"],
  ["--graph=dom", "dominators"],
  ["--graph=postdom", "post-dominators"],
  ["--graph=cdg", "control dependence"],
  ["--graph=pdg", "program dependence"],
  ["--graph=dag", "expressions"],
  ["--graph=loops", "loops"],
  ["--graph=deps", "dependences in loops"],
  ["--graph=calls", "calls"],
  ["--graph=ast", "syntax tree"],
  ["--graph=lir", "machine code"],
  ["--graph=interference", "interference"],
  ["--graph=pipeline", "every stage"],
];

/**
 * @typedef {object} Tab
 * @property {string} name
 * @property {string} hint
 * @property {string} goal What choosing it asks for.
 * @property {string[][]} [kinds] Its other goals, with their labels.
 * @property {boolean} [isAlone] Whether it shows only the first of two commands.
 */

/** @satisfies {Record<string, Tab>} */
export const TABS = {
  graph: { name: "Graph", hint: "Draw the program", goal: "--graph=cfg", kinds: GRAPHS },
  stage: { name: "IR", hint: "Read the program at any stage", goal: "--emit=ssa", kinds: STAGES },
  assembly: { name: "Assembly", hint: "Read the x86-64 code", goal: "-S" },
  viewer: { name: "Viewer", hint: "Follow each pass", goal: "--view", isAlone: true },
  run: { name: "Run", hint: "Run it in the interpreter", goal: "--interpret" },
  step: { name: "Step", hint: "Watch it run on its graph", goal: "--interpret", isAlone: true },
};

/**
 * The tab that shows the work. What is no other tab's is text, as assembly is.
 * @type {(work: Work) => Tab}
 */
export function tabOf({ commands, step }) {
  const { goal } = new Command(commands[0]);
  if (goal.startsWith("--graph=")) return TABS.graph;
  if (goal.startsWith("--emit=") || goal === "-E") return TABS.stage;
  if (goal === "--view") return TABS.viewer;
  if (goal === "--interpret") return step === null ? TABS.run : TABS.step;
  return TABS.assembly;
}
