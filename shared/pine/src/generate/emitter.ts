import type { Node, Variable } from '../check/tree.ts';
import { isHeldAsNumber, naOf, type Type } from '../check/types.ts';
import { MAX_BARS_BACK } from '../limits.ts';
import type { Layout } from './layout.ts';
import type { Link, RequestSite, State } from './program.ts';

/** The past values of one series, with a slot for each bar. */
export interface Ring {
  name: string;
  /** Code for its size, which is a power of two. */
  size: string;
  /** Code that fills in the bars on which the series was not set. */
  catchUp: string;
}

/** A large program fits no processor cache, so each step counts once more for this many nodes. */
const NODES_PER_SLOWDOWN = 10_000;

const ringSize = (depth: number) => 2 ** Math.ceil(Math.log2(depth + 2));

/**
 * Hands out the names in generated code. Each is a fixed word or a letter and a number. A script's numbers are written
 * by `String`, and all its other values reach the code through the table of links, so none of its text is ever code.
 */
export class Emitter {
  readonly version: 5 | 6;
  readonly layout: Layout;
  readonly links: Link[] = [];
  readonly sizes: Record<keyof State, number> = {
    numbers: 0,
    objects: 1,
    lasting: 0,
    counters: 1,
    filledBars: 0,
    plots: 0,
    plotOffsets: 0,
  };
  readonly requests: RequestSite[] = [];
  /** The series that runs may share. */
  shared: ReadonlySet<Node> = new Set();
  /** The crossings that are written out in place. */
  crossings: ReadonlySet<Node> = new Set();
  /** Where each of them keeps its state. */
  readonly crossingSlots = new Map<Node, string[]>();
  /** Set while the loop over idle bars is written, which has its own variables and only plays series back. */
  idlePlaces: ReadonlyMap<Variable, string> | undefined;
  readonly functions: string[] = [];
  /** The local variables of the function being written. */
  locals: string[] = [];
  /** The steps taken by the code written since the last charge. */
  steps = 0;
  private names = 0;
  private readonly places = new Map<Variable, string>();
  private readonly rings = new Map<Variable, Ring>();
  private readonly constants = new Map<unknown, string>();
  /** Writes a statement. Expressions need it for functions' bodies, and imports may not form a cycle. */
  readonly statement: (node: Node, target?: string) => string;

  constructor(layout: Layout, version: 5 | 6, write: (emitter: Emitter, node: Node, target?: string) => string) {
    this.layout = layout;
    this.version = version;
    this.statement = (node, target) => write(this, node, target);
  }

  name(letter: string): string {
    return `${letter}${this.names++}`;
  }

  local(): string {
    const name = this.name('v');
    this.locals.push(name);
    return name;
  }

  slot(store: keyof State): string {
    return `${store}[${this.sizes[store]++}]`;
  }

  link(line: number, create: Link['create']): string {
    return `k${this.links.push({ line, create }) - 1}`;
  }

  literal(value: unknown): string {
    if (typeof value === 'number') return value < 0 ? `(${String(value)})` : String(value);
    if (typeof value === 'boolean' || value === null || value === undefined) return String(value);
    if (!this.constants.has(value)) {
      this.constants.set(
        value,
        this.link(0, () => value),
      );
    }
    return this.constants.get(value)!;
  }

  na(type: Type): string {
    return this.literal(naOf(type, this.version));
  }

  /** Where a variable is kept. A local is fastest, but lasts for only one call. */
  place(variable: Variable): string {
    if (this.idlePlaces) return this.idlePlaces.get(variable)!;
    if (!this.places.has(variable)) this.places.set(variable, this.newPlace(variable));
    return this.places.get(variable)!;
  }

  private newPlace(variable: Variable): string {
    if (variable.mode === 'varip') return this.slot('lasting');
    if (!variable.mode && !this.layout.captured.has(variable)) return this.local();
    return this.slot(isHeldAsNumber(variable.type) ? 'numbers' : 'objects');
  }

  ringOf(variable: Variable, line: number): Ring | undefined {
    const depth = this.layout.depths.get(variable);
    if (depth !== undefined && !this.rings.has(variable)) {
      this.rings.set(variable, this.ring(variable.type, depth, this.layout.everyBar.has(variable), line));
    }
    return this.rings.get(variable);
  }

  ring(type: Type, depth: number, isSetEveryBar: boolean, line: number): Ring {
    const na = naOf(type, this.version);
    const name = this.link(line, ({ context, budget }) => {
      const length = ringSize(Number.isFinite(depth) ? depth : Math.min(MAX_BARS_BACK, context.lastBar + 1)) + 1;
      budget.reserve(length);
      if (isHeldAsNumber(type)) return new Float64Array(length).fill(Number.NaN);
      const values = new Array<unknown>(length).fill(na);
      if (type.base !== 'bool') budget.roots.push(values);
      return values;
    });
    const size = Number.isFinite(depth) ? String(ringSize(depth)) : `(${name}.length-1)`;
    if (isSetEveryBar) return { name, size, catchUp: '0' };
    const filled = this.slot('filledBars');
    return { name, size, catchUp: `(${filled}<bar&&fillGap(budget,${name},${filled},bar),${filled}=bar+1)` };
  }

  /** Code that copies a variable's value to its history, if that is ever read. */
  record(variable: Variable, line: number, isDeclaration: boolean): string {
    const ring = this.ringOf(variable, line);
    if (!ring) return '';
    this.steps += 2;
    return `${isDeclaration ? `${ring.catchUp};` : ''}${latest(ring)}=${this.place(variable)};`;
  }

  /** What some steps take from the budget, in a program of this size. */
  cost(steps: number): number {
    return Math.round(steps * (1 + this.layout.size / NODES_PER_SLOWDOWN));
  }

  /** Code that takes steps from the budget, and gives how many are left. */
  charge(steps: number): string {
    return `(budget.left-=${this.cost(steps)})`;
  }

  /** Writes code, and gives the steps that it takes apart from those of the code around it. */
  measure(write: () => string): { code: string; steps: number } {
    const outer = this.steps;
    this.steps = 0;
    const code = write();
    const { steps } = this;
    this.steps = outer;
    return { code, steps };
  }
}

/** Where a program leaves what it yields. It is among the objects, so that its memory is counted. */
export const RESULT = 'objects[0]';

export const latest = ({ name, size }: Ring) => `${name}[bar&${size}-1]`;

/** Code that notes the line, for the message of a run-time error. */
export const atLine = (line: number) => `counters[0]=${line};`;

export const declareLocals = (names: readonly string[]) => (names.length > 0 ? `let ${names.join(',')};` : '');
