// Editing a command line. The line is the one record of what the reader has chosen: every tab,
// menu and switch reads it, and acts by rewriting it. Only the compiler judges it.

/** @import { Settings } from "./protocol.js" */

/** A word with its quotes, as a shell parts them. */
const WORD = /(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)+/gs;
/** The options that say how far to go. */
const GOAL = /^(-[ESc]|-MM?|-fsyntax-only|--(run|interpret|view)|--(emit|graph)=.*)$/;
/** The options that go only with some goals, and those goals. */
const DEPENDENT = {
  "--after": /^--(emit=(ssa|memssa|lir)|graph=(?!ast|pipeline|interference))/,
  "--brief": /^--graph=(?!pdg|dag|deps|calls|ast|interference)/,
  "--count": /^--interpret$/,
};

export class Command {
  /** @type {string[]} */
  #options;
  /** @type {string[]} `--` and what follows it, which is for the program. */
  #rest;

  /** @param {string} text What follows `glasscc`. */
  constructor(text) {
    const words = [...(text.match(WORD) ?? [])];
    this.#rest = words.includes("--") ? words.splice(words.indexOf("--")) : [];
    this.#options = words;
    // `--func f` means `--func=f`.
    for (let at = 0; at < words.length - 1; at++) {
      if (/^--(emit|graph|func|after|passes)$/.test(words[at])) {
        words.splice(at, 2, `${words[at]}=${words[at + 1]}`);
      }
    }
  }

  /** @type {() => string} */
  toString() {
    return [...this.#options, ...this.#rest].join(" ");
  }

  /** @returns {string} */
  get goal() {
    return this.#options.findLast((word) => GOAL.test(word)) ?? "";
  }

  /** @type {(pattern: RegExp) => boolean} */
  has(pattern) {
    return this.#options.some((word) => pattern.test(word));
  }

  /**
   * What follows `NAME=`, if the option is there.
   * @type {(name: string) => string | undefined}
   */
  value(name) {
    const word = this.#options.findLast((it) => it.startsWith(`${name}=`));
    return word?.slice(name.length + 1).replace(/^'(.*)'$/, "$1");
  }

  /**
   * Puts `word` where the first word that fits `pattern` was, or else first, and drops the others.
   * @type {(pattern: RegExp, word: ?string) => this}
   */
  replace(pattern, word) {
    const at = this.#options.findIndex((it) => pattern.test(it));
    this.#options = this.#options.filter((it) => !pattern.test(it));
    if (word !== null) this.#options.splice(Math.max(at, 0), 0, word);
    return this;
  }

  /**
   * Sets `NAME=value`, or with no value drops it.
   * @type {(name: string, value: string) => this}
   */
  set(name, value) {
    return this.replace(new RegExp(`^${name}=`), value ? `${name}=${quoted(value)}` : null);
  }

  /**
   * Gives it another goal, and drops what cannot go with that.
   * @type {(goal: string) => this}
   */
  aim(goal) {
    if (goal === this.goal) return this;
    for (const [option, goals] of Object.entries(DEPENDENT)) {
      if (!goals.test(goal)) this.replace(new RegExp(`^${option}(=|$)`), null);
    }
    if (goal !== "--interpret") this.#rest = [];
    const output = this.#options.indexOf("-o");
    if (output >= 0) this.#options.splice(output, 2);
    return this.replace(GOAL, goal);
  }

  /** @type {(option: keyof typeof DEPENDENT) => boolean} */
  takes(option) {
    return DEPENDENT[option].test(this.goal);
  }

  /**
   * Follows a file that is added, renamed or removed.
   * @type {(from: ?string, to: ?string) => this}
   */
  renameFile(from, to) {
    const at = from === null ? -1 : this.#options.indexOf(quoted(from));
    const names = to !== null && /\.(c|go|ssa|i)$/.test(to) ? [quoted(to)] : [];
    if (at >= 0) this.#options.splice(at, 1, ...names);
    else if (from === null) this.#options.push(...names);
    return this;
  }

  /**
   * Turns a pass on or off, given the `settings` that the line now comes to.
   * @type {(pass: string, on: boolean, settings: Settings) => this}
   */
  switchPass(pass, on, settings) {
    const listed = this.value("--passes")?.split(",").filter(Boolean);
    if (listed) {
      // A name may stand for a group, which has to be spelled out to lose one member.
      const known = settings.passes.map((it) => it.name);
      const running = settings.passes.filter((it) => it.on).map((it) => it.name);
      const inOrder = settings.moments.slice(1).map((it) => it.split(":")[0]);
      const spelled = listed.every((it) => known.includes(it))
        ? listed
        : [...inOrder, ...running.filter((it) => !inOrder.includes(it))];
      const wanted = on ? [...listed, pass] : spelled.filter((it) => it !== pass);
      return this.replace(/^--passes=/, `--passes=${wanted.join(",")}`);
    }
    // The last word on a pass counts, so the switch goes after all others.
    const undone = this.#options.lastIndexOf(on ? `-fno-${pass}` : `-f${pass}`);
    const last = this.#options.findLastIndex((it) => /^-[fO]/.test(it));
    if (undone >= 0) this.#options.splice(undone, 1);
    else this.#options.splice(last + 1, 0, on ? `-f${pass}` : `-fno-${pass}`);
    return this;
  }
}

/** @type {(word: string) => string} */
function quoted(word) {
  return /^[\p{L}\d_.,:/+-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
