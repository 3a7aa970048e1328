import type { Node } from '../check/tree.ts';
import type { Type } from '../check/types.ts';
import type { Emitter } from './emitter.ts';
import { itemsOf } from './pure-series.ts';

// A tape holds only numbers, so a bool is 1 or 0, and NaN for version 5's `na`.
const toTape = (type: Type, value: string) => (type.base === 'bool' ? `(${value}===null?NaN:+${value})` : value);

const fromTape = (type: Type, number: string) =>
  type.base === 'bool' ? `(${number}===1||(${number}===0?false:null))` : number;

/** Wraps the code of a shared series, so that a run can play it back from a tape, record it, or do neither. */
export function withTape(emitter: Emitter, node: Node, write: () => string): string {
  const tapeIf = (isRecording: boolean) =>
    emitter.link(node.at.line, ({ tapes }) => {
      const tape = tapes?.get(node);
      return tape?.isRecording === isRecording ? tape.values : null;
    });
  const played = tapeIf(false);
  const isTuple = node.type.base === 'tuple';
  const items = itemsOf(node.type);
  const place = (index: number) => (isTuple ? `bar*${items.length}+${index}` : 'bar');
  const reads = items.map((type, index) => fromTape(type, `${played}[${place(index)}]`));
  const playBack = isTuple ? `[${reads}]` : reads[0]!;
  if (emitter.idlePlaces) return playBack;
  const recorded = tapeIf(true);
  const value = emitter.local();
  const writes = items.map(
    (type, index) => `${recorded}[${place(index)}]=${toTape(type, isTuple ? `${value}[${index}]` : value)}`,
  );
  return `(${played}!==null?${playBack}:(${value}=${write()},${recorded}!==null&&(${writes}),${value}))`;
}
