import { contains, type Node, type Variable } from '../check/tree.ts';
import { isHeldAsNumber, isReference, type Type } from '../check/types.ts';
import { declaredBy } from './layout.ts';

/**
 * An expression that is worked out once on every bar, from nothing but the chart and some inputs. Runs that agree on
 * those inputs get the same values, and leaving the expression out changes nothing else.
 */
export interface PureSeries {
  node: Node;
  /** By their places in the script. */
  inputs: ReadonlySet<number>;
  /** The pure series among its operands. */
  inner: PureSeries[];
}

/** The inputs that a node depends on. Undefined if it depends on anything more, or changes anything outside itself. */
type Inputs = ReadonlySet<number> | undefined;

// These lists name what is known to be safe. They leave out whatever can see the broker or the run's last bar.
const PURE_FUNCTIONS = /^(ta\.|math\.(?!random)|color\.|str\.|fixnan$)/;
const PURE_VARIABLES = /^(ta|syminfo|timeframe)\./;

const NO_INPUTS: ReadonlySet<number> = new Set();

const fitsInNumber = (type: Type) => isHeldAsNumber(type) || type.base === 'bool';

/** The numbers or bools that a value is made of. */
export const itemsOf = (type: Type) => (type.base === 'tuple' ? type.parameters : [type]);

const isIndicator = (node: Node) =>
  node.kind === 'invoke' || (node.kind === 'call' && /^ta\.|^math\.sum$/.test(node.name));

/** Arithmetic is as quick to do again as to look up. A choice between indicators is kept whole. */
function isWorthKeeping(node: Node): boolean {
  const isChoice = node.kind === 'operation' && node.operator === 'ternary';
  return (isChoice ? contains(node, isIndicator) : isIndicator(node)) && itemsOf(node.type).every(fitsInNumber);
}

/** Whether an operand is worked out exactly once each time that its node is. */
function alwaysRuns(node: Node, operand: number): boolean {
  switch (node.kind) {
    case 'operation':
      return operand === 0 || !['ternary', 'and', 'or', 'orElse'].includes(node.operator);
    case 'branches':
      return operand === 0;
    case 'invoke':
      return operand < node.parameters.length;
    case 'declare':
      return !node.variable.mode;
    case 'history':
      return operand === 0;
    default:
      return ['call', 'plot', 'assign', 'unpack', 'tuple'].includes(node.kind);
  }
}

function union(first: Inputs, second: Inputs): Inputs {
  if (!first || !second) return undefined;
  return first.size === 0 ? second : second.size === 0 ? first : new Set([...first, ...second]);
}

class Finder {
  /** The top-level variables that only ever hold a pure value. */
  private readonly globals = new Map<Variable, ReadonlySet<number>>();
  /** Those of functions. Each call site has its own, so a function may keep state and still be pure. */
  private readonly locals = new Set<Variable>();
  private readonly seen = new Set<Node>();
  /** Nodes that stand in two places of the tree, and so may run twice on a bar. */
  readonly repeated = new Set<Node>();

  addStatement(statement: Node, found: PureSeries[]): void {
    const inputs = this.visit(statement, found, false);
    if (!inputs || statement.kind === 'for') return;
    for (const variable of declaredBy(statement)) if (!variable.isReassigned) this.globals.set(variable, inputs);
  }

  /** Adds the node's pure series to `found`, which is undefined where the node may not run on every bar. */
  private visit(node: Node, found: PureSeries[] | undefined, isInFunction: boolean): Inputs {
    if (this.seen.has(node)) this.repeated.add(node);
    this.seen.add(node);
    if (isInFunction) for (const variable of declaredBy(node)) this.locals.add(variable);
    if (node.kind === 'invoke') for (const parameter of node.parameters) this.locals.add(parameter);
    const inner: PureSeries[] = [];
    let inputs = this.ownInputs(node);
    for (const [index, operand] of node.operands.entries()) {
      const isBody = node.kind === 'invoke' && index === node.parameters.length;
      const runs = found !== undefined && alwaysRuns(node, index);
      inputs = union(inputs, this.visit(operand, runs ? inner : undefined, isInFunction || isBody));
    }
    if (found && inputs && isWorthKeeping(node)) found.push({ node, inputs, inner });
    else for (const series of inner) found?.push(series);
    return inputs;
  }

  /** What a node depends on, apart from its operands. */
  private ownInputs(node: Node): Inputs {
    if (isReference(node.type)) return undefined;
    switch (node.kind) {
      case 'input':
      case 'source':
        return new Set([node.index]);
      case 'read':
        return this.locals.has(node.variable) ? NO_INPUTS : this.globals.get(node.variable);
      case 'assign':
        return this.locals.has(node.variable) ? NO_INPUTS : undefined;
      case 'call':
        return PURE_FUNCTIONS.test(node.name) ? NO_INPUTS : undefined;
      case 'builtinVariable':
        return node.qualifier === 'const' || PURE_VARIABLES.test(node.name) ? NO_INPUTS : undefined;
      case 'plot':
      case 'request':
      case 'yield':
      case 'field':
      case 'setField':
        return undefined;
      default:
        return NO_INPUTS;
    }
  }
}

/** The outermost pure series of a script, in order. */
export function findPureSeries(statements: readonly Node[]): PureSeries[] {
  const finder = new Finder();
  const found: PureSeries[] = [];
  for (const statement of statements) finder.addStatement(statement, found);
  const runOnce = (list: PureSeries[]): PureSeries[] =>
    list.flatMap((series) => (finder.repeated.has(series.node) ? [] : { ...series, inner: runOnce(series.inner) }));
  return runOnce(found);
}
