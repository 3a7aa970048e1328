import type { Bars } from '@marketglass/core/bars';
import { usesBroker } from '../check/check.ts';
import type { Node, NodeOf, Price } from '../check/tree.ts';
import { OVERHEAD_ELEMENTS } from '../runtime/budget.ts';
import { writeCrossing } from './crossings.ts';
import { atLine, declareLocals, type Emitter, latest, type Ring } from './emitter.ts';
import { changesWithinBar, fixedOffset } from './layout.ts';
import { writeOperation } from './operations.ts';
import { withTape } from './tapes.ts';

/** The steps in a call, beyond those that the built-in counts itself. Text, dates, drawings and orders are slow. */
const callSteps = (name: string) => {
  if (/^math\.(pow|exp|log|a?(sin|cos|tan)|r)/.test(name)) return 30;
  if (/^(math|array|matrix|color)\./.test(name)) return 4;
  return /^(ta|map)\./.test(name) ? 20 : 100;
};

function writePrice(name: Price, index: string): string {
  const sum = (...columns: string[]) =>
    `((${columns.map((column) => `${column}[${index}]`).join('+')})/${columns.length})`;
  if (name === 'bar_index') return `(${index})`;
  if (name === 'hl2') return sum('high', 'low');
  if (name === 'hlc3') return sum('high', 'low', 'close');
  if (name === 'ohlc4') return sum('open', 'high', 'low', 'close');
  return name === 'hlcc4' ? sum('high', 'low', 'close', 'close') : `${name}[${index}]`;
}

function sourceReader(bars: Bars, name: unknown): (bar: number) => number {
  const { open, high, low, close, volume } = bars;
  if (name === 'hl2') return (bar) => (high[bar]! + low[bar]!) / 2;
  if (name === 'hlc3') return (bar) => (high[bar]! + low[bar]! + close[bar]!) / 3;
  if (name === 'ohlc4') return (bar) => (open[bar]! + high[bar]! + low[bar]! + close[bar]!) / 4;
  if (name === 'hlcc4') return (bar) => (high[bar]! + low[bar]! + close[bar]! + close[bar]!) / 4;
  const column = Object.entries({ open, high, low, volume }).find(([key]) => key === name)?.[1] ?? close;
  return (bar) => column[bar]!;
}

function readRing(emitter: Emitter, { name, size }: Ring, offset: Node): string {
  const fixed = fixedOffset(offset);
  if (Number.isFinite(fixed)) return `${name}[bar-${fixed}&${size}-1]`;
  return `${name}[ringIndex(${writeExpression(emitter, offset)},bar,${size})]`;
}

function writeHistory(emitter: Emitter, node: Node): string {
  const [series, offset] = node.operands as [Node, Node];
  const fixed = fixedOffset(offset);
  emitter.steps += 2;
  if (series.kind === 'price') {
    if (Number.isFinite(fixed)) return `(bar>=${fixed}?${writePrice(series.name, `bar-${fixed}`)}:NaN)`;
    const index = emitter.local();
    return `((${index}=bar-barsBack(${writeExpression(emitter, offset)}))>=0?${writePrice(series.name, index)}:NaN)`;
  }
  const builtin = series.kind === 'builtinVariable' ? emitter.layout.builtins.get(series.name) : undefined;
  const variable = series.kind === 'read' ? series.variable : builtin;
  if (variable) return readRing(emitter, emitter.ringOf(variable, node.at.line)!, offset);
  const ring = emitter.ring(series.type, fixed, false, node.at.line);
  return `(${ring.catchUp},${latest(ring)}=${writeExpression(emitter, series)},${readRing(emitter, ring, offset)})`;
}

/** Each call site has a function of its own, so that V8 sees one type in each place. */
function writeInvocation(emitter: Emitter, node: NodeOf<'invoke'>): string {
  const args = node.operands.slice(0, -1).map((operand) => writeExpression(emitter, operand));
  const outer = emitter.locals;
  emitter.locals = [];
  const name = emitter.name('f');
  const received = node.parameters.map(() => emitter.name('p'));
  const setup = node.parameters.map(
    (parameter, index) =>
      `${emitter.place(parameter)}=${received[index]};${emitter.record(parameter, node.at.line, true)}`,
  );
  const result = emitter.local();
  const body = emitter.statement(node.operands.at(-1)!, result);
  const code = `${declareLocals(emitter.locals)}${setup.join('')}${body}${atLine(node.at.line)}return ${result};`;
  emitter.functions.push(`const ${name}=(${received.join(',')})=>{${code}};`);
  emitter.locals = outer;
  emitter.steps += 4;
  return `${name}(${args.join(',')})`;
}

/** The broker lags behind the script until the script needs it. */
const withBroker = (node: Node, code: string) => (usesBroker(node) ? `(catchUpBroker(),${code})` : code);

/** Code that asks a built-in variable for its value. One that is not a series is asked once. */
export function fetchBuiltin(emitter: Emitter, node: NodeOf<'builtinVariable'>): string {
  const { at, builtin, qualifier } = node;
  if (qualifier !== 'series') return emitter.link(at.line, ({ context }) => builtin.create(context)());
  emitter.steps += 10;
  return withBroker(node, `${emitter.link(at.line, ({ context }) => builtin.create(context))}()`);
}

export function writeExpression(emitter: Emitter, node: Node): string {
  return emitter.shared.has(node) ? withTape(emitter, node, () => writeNode(emitter, node)) : writeNode(emitter, node);
}

function writeNode(emitter: Emitter, node: Node): string {
  const { line } = node.at;
  const operands = () => node.operands.map((operand) => writeExpression(emitter, operand));

  emitter.steps++;
  switch (node.kind) {
    case 'constant':
      return emitter.literal(node.value);
    case 'input':
      return emitter.link(line, ({ inputs }) => inputs[node.index]);
    case 'source':
      return `${emitter.link(line, ({ context, inputs }) => sourceReader(context.chart.bars, inputs[node.index]))}(bar)`;
    case 'price':
      return writePrice(node.name, 'bar');
    case 'read':
      return emitter.place(node.variable);
    case 'builtinVariable': {
      const variable = changesWithinBar(node.name) ? undefined : emitter.layout.builtins.get(node.name);
      return variable ? emitter.place(variable) : fetchBuiltin(emitter, node);
    }
    case 'history':
      return writeHistory(emitter, node);
    case 'operation':
      return writeOperation(emitter, node, operands());
    case 'call': {
      emitter.steps += callSteps(node.name);
      if (emitter.crossings.has(node)) return writeCrossing(emitter, node, operands());
      const builtin = emitter.link(line, ({ context }) => node.builtin.create(context, node.typeArguments));
      return withBroker(node, `${builtin}(${operands()})`);
    }
    case 'invoke':
      return writeInvocation(emitter, node);
    case 'tuple':
      return `[${operands()}]`;
    case 'new': {
      const values = operands();
      const fields = [...node.type.fields!.values()].map(({ key }, index) => `${key}:${values[index]}`);
      return `(budget.allocate(${OVERHEAD_ELEMENTS + fields.length}),{${fields}})`;
    }
    case 'field':
      return `(${operands()}??missingObject()).${node.key}`;
    case 'setField': {
      const [object, value] = operands();
      return `((${object}??missingObject()).${node.key}=${value})`;
    }
    case 'plot': {
      const [value, offset, ...styles] = operands();
      emitter.sizes.plots = Math.max(emitter.sizes.plots, node.index + 1);
      emitter.sizes.plotOffsets = emitter.sizes.plots;
      return `(${[`plots[${node.index}]=${value}`, `plotOffsets[${node.index}]=${offset}`, ...styles, 'null']})`;
    }
    case 'request':
      emitter.requests.push(node);
      emitter.steps += 20;
      return `${emitter.link(line, ({ request }) => request(node))}(${operands()})`;
    default:
      throw new Error(`A ${node.kind} node cannot be an operand.`);
  }
}
