import { LRUCache } from 'lru-cache';
import type { Condition, Operator, Rules, Side } from '../rules.ts';
import { type Bits, emptyBits } from './bits.ts';
import { type Comparison, compare } from './line.ts';
import type { Lines } from './lines.ts';

/** What is known at each bar's close, after signals that contradict each other have been cancelled. */
export interface Signals {
  /** An entry on either side. */
  enter: Bits;
  enterShort: Bits;
  /** The side's own exit, or an entry on the other side. */
  leaveLong: Bits;
  leaveShort: Bits;
  cancelled: Bits;
}

const COMPARISONS_KEPT = 32;

const isCross = (operator: Operator) => operator === 'cross_above' || operator === 'cross_below';

/** With `both` and no tagged condition, the exit signal is a short entry. */
export function alwaysReverses({ direction, entry_conditions, exit_conditions }: Rules): boolean {
  return (
    direction === 'both' && !entry_conditions.some(({ side }) => side) && !exit_conditions.some(({ side }) => side)
  );
}

function applyOperator(operator: Operator, { above, below, defined }: Comparison, into: Bits): void {
  if (isCross(operator)) {
    const beyond = operator === 'cross_above' ? above : below;
    let carried = 0;
    for (let word = 0; word < into.length; word++) {
      const notYet = defined[word]! & ~beyond[word]!;
      into[word] = beyond[word]! & ((notYet << 1) | carried);
      carried = notYet >>> 31;
    }
    return;
  }
  const ifAbove = operator === 'gt' || operator === 'gte' || operator === 'ne' ? -1 : 0;
  const ifBelow = operator === 'lt' || operator === 'lte' || operator === 'ne' ? -1 : 0;
  const ifEqual = operator === 'eq' || operator === 'gte' || operator === 'lte' ? -1 : 0;
  for (let word = 0; word < into.length; word++) {
    const equal = defined[word]! & ~(above[word]! | below[word]!);
    into[word] = (above[word]! & ifAbove) | (below[word]! & ifBelow) | (equal & ifEqual);
  }
}

/** Turns rules into one market's signals. It reuses its buffers, so a result is valid only until the next call. */
export class SignalMaker {
  readonly #lines: Lines;
  readonly #newBits: () => Bits;
  readonly #comparisons = new LRUCache<string, Comparison>({ max: COMPARISONS_KEPT });
  readonly #holds: Bits;
  readonly #raw: Record<Side, { entry: Bits; exit: Bits }>;
  readonly #signals: Signals;

  constructor(lines: Lines, bars: number) {
    const bits = () => emptyBits(bars);
    this.#lines = lines;
    this.#newBits = bits;
    this.#holds = bits();
    this.#raw = { long: { entry: bits(), exit: bits() }, short: { entry: bits(), exit: bits() } };
    this.#signals = { enter: bits(), enterShort: bits(), leaveLong: bits(), leaveShort: bits(), cancelled: bits() };
  }

  comparison(condition: Condition, { indicators }: Rules): Comparison {
    const left = this.#lines.of(condition.left, indicators);
    const right = this.#lines.of(condition.right, indicators);
    const id = `${left.id} ${right.id}`;
    const kept = this.#comparisons.get(id);
    if (kept) return kept;
    const spare = this.#comparisons.size === COMPARISONS_KEPT ? this.#comparisons.pop() : undefined;
    const comparison = spare ?? { above: this.#newBits(), below: this.#newBits(), defined: this.#newBits() };
    compare(left, right, comparison);
    this.#comparisons.set(id, comparison);
    return comparison;
  }

  holds(condition: Condition, rules: Rules): Bits {
    applyOperator(condition.operator, this.comparison(condition, rules), this.#holds);
    return this.#holds;
  }

  signals(rules: Rules): Signals {
    const { long, short } = this.#raw;
    const reverses = alwaysReverses(rules);
    this.#fillSide(rules, 'long', rules.direction !== 'short');
    this.#fillSide(rules, 'short', rules.direction !== 'long' && !reverses);
    if (reverses) {
      short.entry.set(long.exit);
      long.exit.fill(0);
    }
    return this.#cancelContradictions();
  }

  #fillSide(rules: Rules, side: Side, isTraded: boolean): void {
    const { entry, exit } = this.#raw[side];
    const applies = (condition: Condition) => isTraded && (condition.side ?? side) === side;
    const entries = rules.entry_conditions.filter(applies);
    entry.fill(entries.length > 0 ? -1 : 0);
    for (const condition of entries) {
      const holds = this.holds(condition, rules);
      for (let word = 0; word < holds.length; word++) entry[word]! &= holds[word]!;
    }
    exit.fill(0);
    for (const condition of rules.exit_conditions.filter(applies)) {
      const holds = this.holds(condition, rules);
      for (let word = 0; word < holds.length; word++) exit[word]! |= holds[word]!;
    }
  }

  #cancelContradictions(): Signals {
    const { entry: longEntries, exit: longExits } = this.#raw.long;
    const { entry: shortEntries, exit: shortExits } = this.#raw.short;
    const { enter, enterShort, leaveLong, leaveShort, cancelled } = this.#signals;
    for (let word = 0; word < enter.length; word++) {
      const longClash = longEntries[word]! & longExits[word]!;
      const shortClash = shortEntries[word]! & shortExits[word]!;
      const long = longEntries[word]! ^ longClash;
      const short = shortEntries[word]! ^ shortClash;
      enter[word] = long ^ short;
      enterShort[word] = short & ~long;
      leaveLong[word] = (longExits[word]! ^ longClash) | (short & ~long);
      leaveShort[word] = (shortExits[word]! ^ shortClash) | (long & ~short);
      cancelled[word] = longClash | shortClash | (long & short);
    }
    return this.#signals;
  }
}
