import type { OpenTrade } from './account.ts';
import { firstReached, hasLevels, setLevels, takeProfitLevel, trailingStop } from './bracket-levels.ts';
import { ById } from './by-id.ts';
import { Groups } from './groups.ts';
import { MAX_EXIT_ORDERS, refuseOver, STEPS_PER_BRACKET } from './limits.ts';
import type { Market } from './market.ts';
import type { Bracket, Entry, ExitCall } from './orders.ts';
import { opposite, remainder, type Side } from './rounding.ts';
import { createTrigger } from './triggers.ts';

/** From this many, comparing a call with the last one is cheaper than applying it to each. */
const MANY_ENTRIES = 32;

const NO_ENTRIES: readonly Entry[] = [];

function removeFrom(entries: Entry[], entry: Entry): void {
  if (entries[0] === entry) entries.shift();
  else if (entries.includes(entry)) entries.splice(entries.indexOf(entry), 1);
}

/** The position's entries, and the brackets that `strategy.exit` has put on them. */
export class Exits {
  /** Oldest first. */
  readonly entries: Entry[] = [];
  /** Unfilled brackets that name an OCA group, by that name. */
  readonly ocaGroups = new Groups<Bracket>();
  /** Brackets whose trail has been activated. */
  readonly trailing = new Set<Bracket>();
  private readonly entriesById = new ById<Entry[]>();
  private readonly bracketsById = new Groups<Bracket>();
  /** Calls that name no entry. They also cover later entries, until the position closes. */
  private readonly standing = new Map<string, ExitCall>();
  private readonly unfilled = new Set<Bracket>();
  /** Calls that would change nothing if they were made again, as most scripts do on every bar. */
  private readonly applied = new Map<string, ExitCall>();
  private readonly market: Market;

  constructor(market: Market) {
    this.market = market;
  }

  /** The open entries with this id, oldest first. */
  entriesOf(id: string): readonly Entry[] {
    return this.entriesById.get(id) ?? NO_ENTRIES;
  }

  /** Puts or updates a call's bracket on each open entry that it covers. */
  apply(call: ExitCall): void {
    if (this.entries.length === 0) return;
    if (call.fromEntry === '') {
      this.standing.set(call.id, call);
      refuseOver(this.standing.size, MAX_EXIT_ORDERS, 'exit orders');
    }
    const covered = call.fromEntry === '' ? this.entries : this.entriesOf(call.fromEntry);
    if (covered.length >= MANY_ENTRIES && this.isRepeat(call)) return;
    for (const entry of covered) this.attach(entry, call);
    if (covered.length >= MANY_ENTRIES) this.applied.set(call.id, call);
    else this.forgetApplied();
    refuseOver(this.applied.size, MAX_EXIT_ORDERS, 'exit orders');
  }

  addEntry(trade: OpenTrade, side: Side, waiting: Map<string, ExitCall> | undefined): void {
    const { id, price } = trade.entry;
    const { quantity } = trade;
    const ticks = this.market.grid.nearestTick(price);
    const entry: Entry = { id, side, trade, price: ticks, quantity, unclosed: quantity, brackets: [] };
    this.forgetApplied();
    this.entries.push(entry);
    const namesakes = this.entriesById.get(id);
    if (namesakes) namesakes.push(entry);
    else this.entriesById.set(id, [entry]);
    if (this.standing.size > 0) for (const call of this.standing.values()) this.attach(entry, call);
    if (!waiting) return;
    for (const call of waiting.values()) {
      if (call.fromEntry === '') this.standing.set(call.id, call);
      this.attach(entry, call);
    }
  }

  /** Takes a closed quantity off an entry. */
  reduceEntry(entry: Entry, quantity: number): void {
    entry.unclosed = remainder(entry.unclosed, quantity);
    if (entry.unclosed > 0) return;
    for (const bracket of entry.brackets) this.retire(bracket);
    removeFrom(this.entries, entry);
    const namesakes = this.entriesById.get(entry.id);
    if (namesakes?.length === 1 && namesakes[0] === entry) this.entriesById.delete(entry.id);
    else if (namesakes) removeFrom(namesakes, entry);
  }

  /** Forgets everything about a position that has closed. */
  endPosition(): void {
    for (const entry of this.entries.slice()) this.reduceEntry(entry, entry.unclosed);
    if (this.standing.size > 0) this.standing.clear();
  }

  markFilled(bracket: Bracket): void {
    bracket.isFilled = true;
    this.retire(bracket);
  }

  /** Shrinks a bracket because another order of its OCA group filled. */
  reduce(bracket: Bracket, quantity: number): void {
    this.forgetApplied();
    bracket.quantity = remainder(bracket.quantity, quantity);
    if (bracket.quantity === 0) this.remove(bracket);
  }

  cancel(id: string): void {
    this.standing.delete(id);
    for (const bracket of this.bracketsById.get(id)) this.remove(bracket);
  }

  cancelAll(): void {
    if (this.standing.size > 0) this.standing.clear();
    for (const bracket of this.unfilled) this.remove(bracket);
  }

  activateTrail(bracket: Bracket): void {
    bracket.best = this.market.ticks;
    this.trailing.add(bracket);
    this.arm(bracket);
  }

  /** Moves the trailing stops up behind the current price. */
  followPrice(): void {
    if (this.trailing.size === 0) return;
    const { ticks, budget } = this.market;
    budget.spend(this.trailing.size);
    for (const bracket of this.trailing) {
      if ((ticks - bracket.best) * bracket.entry.side <= 0) continue;
      bracket.best = ticks;
      this.arm(bracket);
    }
  }

  private isRepeat(call: ExitCall): boolean {
    const last = this.applied.get(call.id);
    if (!last) return false;
    const isSame = Object.entries(call).every(([name, value]) => Object.is(value, last[name as keyof ExitCall]));
    if (!isSame) this.forgetApplied();
    return isSame;
  }

  private forgetApplied(): void {
    if (this.applied.size > 0) this.applied.clear();
  }

  private attach(entry: Entry, call: ExitCall): void {
    this.market.budget.spend(STEPS_PER_BRACKET + entry.brackets.length);
    let bracket: Bracket | undefined;
    let reserved = 0;
    for (const other of entry.brackets) {
      if (other.call.id === call.id) bracket = other;
      else reserved += other.quantity;
    }
    if (bracket?.isFilled) return;

    const wanted = Number.isNaN(call.quantity) ? (entry.quantity * call.percent) / 100 : call.quantity;
    const quantity = Math.min(this.market.grid.lots(wanted), remainder(entry.quantity, reserved));
    if (!(quantity > 0) || !hasLevels(call)) {
      if (bracket) this.remove(bracket);
      return;
    }
    bracket ??= this.create(entry, call);
    if (bracket.call.ocaName !== '') this.ocaGroups.delete(bracket.call.ocaName, bracket);
    if (call.ocaName !== '') this.ocaGroups.add(call.ocaName, bracket);
    bracket.call = call;
    bracket.quantity = quantity;
    setLevels(this.market, bracket);
    if (Number.isNaN(bracket.activation)) this.trailing.delete(bracket);
    // The price at the call counts, so a trail can start from a close.
    const isPassed = (this.market.ticks - bracket.activation) * entry.side >= 0;
    if (isPassed && Number.isNaN(bracket.best)) this.activateTrail(bracket);
    else this.arm(bracket);
  }

  private create(entry: Entry, call: ExitCall): Bracket {
    const bracket: Bracket = {
      kind: 'bracket',
      entry,
      side: opposite(entry.side),
      sequence: this.market.sequence++,
      call,
      quantity: 0,
      isFilled: false,
      limit: Number.NaN,
      stop: Number.NaN,
      activation: Number.NaN,
      trailOffset: 0,
      best: Number.NaN,
      profitTrigger: undefined,
      lossTrigger: undefined,
    };
    entry.brackets.push(bracket);
    this.bracketsById.add(call.id, bracket);
    this.unfilled.add(bracket);
    refuseOver(this.unfilled.size, MAX_EXIT_ORDERS, 'exit orders');
    return bracket;
  }

  private arm(bracket: Bracket): void {
    const { side } = bracket.entry;
    const { triggers } = this.market;
    const activation = Number.isNaN(bracket.best) ? bracket.activation : Number.NaN;
    bracket.profitTrigger ??= createTrigger(bracket, side);
    bracket.lossTrigger ??= createTrigger(bracket, bracket.side);
    triggers.set(bracket.profitTrigger, firstReached(side, takeProfitLevel(this.market, bracket), activation));
    triggers.set(bracket.lossTrigger, firstReached(bracket.side, bracket.stop, trailingStop(bracket)));
  }

  /** Stops a bracket from filling. It keeps its reserved share. */
  private retire(bracket: Bracket): void {
    if (!this.unfilled.delete(bracket)) return;
    this.forgetApplied();
    this.market.triggers.remove(bracket.profitTrigger);
    this.market.triggers.remove(bracket.lossTrigger);
    this.trailing.delete(bracket);
    this.bracketsById.delete(bracket.call.id, bracket);
    this.ocaGroups.delete(bracket.call.ocaName, bracket);
  }

  private remove(bracket: Bracket): void {
    const { brackets } = bracket.entry;
    this.retire(bracket);
    brackets.splice(brackets.indexOf(bracket), 1);
  }
}
