import { contains, declare, holder, makeNode, type Node, read, type Variable, walk } from '../check/tree.ts';
import { tupleType, VOID } from '../check/types.ts';
import { generate } from '../generate/generate.ts';
import { declaredBy } from '../generate/layout.ts';
import type { Program } from '../generate/program.ts';
import { quote, scriptError } from '../syntax/position.ts';
import { Budget } from './budget.ts';
import { createContext, withOneBar } from './context.ts';
import { Instance } from './instance.ts';

/** Stands in for the market, which a constant does not depend on. */
const NO_MARKET = withOneBar({
  timeframe: '1D',
  symbol: {
    ticker: '',
    prefix: '',
    baseCurrency: '',
    currency: '',
    type: '',
    tickSize: 0.01,
    lotSize: 0,
    timezone: 'UTC',
  },
});

/** The declarations that some values depend on, each before its first use. */
function declarationsFor(values: readonly Node[], allowsInputs: boolean): Node[] {
  const declarations: Node[] = [];
  const seen = new Set<Variable>();
  // A stack of its own, since a chain of constants may be as long as the script.
  const pending = values.toReversed().map((node) => ({ node, isReady: false }));
  for (let item = pending.pop(); item; item = pending.pop()) {
    if (item.isReady) {
      declarations.push(item.node);
      continue;
    }
    if (item.node.kind === 'read') {
      const { variable, at } = item.node;
      if (seen.has(variable)) continue;
      seen.add(variable);
      if (variable.isReassigned || !variable.initial) {
        throw scriptError(at, `A constant is needed here, but ${quote(variable.name)} can change.`);
      }
      pending.push(
        { node: declare(variable, variable.initial), isReady: true },
        { node: variable.initial, isReady: false },
      );
      continue;
    }
    const inside = new Set<Variable>();
    walk(item.node, (node) => {
      if (node.kind === 'request' || node.kind === 'source' || (node.kind === 'input' && !allowsInputs)) {
        throw scriptError(node.at, 'A constant is needed here, so it cannot depend on an input or a request.');
      }
      for (const variable of node.kind === 'invoke' ? node.parameters : declaredBy(node)) inside.add(variable);
      if (node.kind === 'read' && !inside.has(node.variable)) pending.push({ node, isReady: false });
    });
  }
  return declarations;
}

/** Runs a program on one made-up bar, and returns what it yields. */
export function evaluate(
  program: Program,
  version: 5 | 6,
  inputs: readonly unknown[],
  chart = NO_MARKET,
  budget = new Budget(),
) {
  const context = createContext(chart, version, 0, budget);
  return new Instance(program, { context, budget, inputs, request: () => () => undefined }).calculate(0);
}

/** Prepares values that must be known before the first bar, such as inputs' defaults. */
export function compileConstants(values: readonly Node[], version: 5 | 6, allowsInputs: boolean) {
  const at = { line: 1, column: 1 };
  // A variable for each, so that an error gives that value's own line.
  const reads = values.map((value) => (value.kind === 'constant' ? value : read(holder(value), value.at)));
  const tuple = makeNode({ kind: 'tuple' }, at, tupleType([]), reads);
  const statements = [...declarationsFor(reads, allowsInputs), makeNode({ kind: 'yield' }, at, VOID, [tuple])];
  const program = generate(statements, version);
  const readsInputs = statements.some((statement) => contains(statement, ({ kind }) => kind === 'input'));
  let latest: readonly unknown[] | undefined;
  return (inputs: readonly unknown[]) => {
    if (readsInputs || !latest) latest = evaluate(program, version, inputs) as unknown[];
    return latest;
  };
}
