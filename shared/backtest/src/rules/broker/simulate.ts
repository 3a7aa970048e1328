import { barOf, closeOf, openOf } from '../../simulation/moment.ts';
import type { Tallies } from '../../simulation/sink.ts';
import type { Span } from '../../simulation/study.ts';
import type { Settings } from '../rules.ts';
import { isSet, nextSet } from '../signals/bits.ts';
import type { Signals } from '../signals/signals.ts';
import { Account, type Journal } from './account.ts';
import type { Instrument } from './instrument.ts';
import { Stops } from './stops.ts';

export interface Leg extends Span {
  /** Closes a position at the last close, with its costs, where a backtest would leave it open. */
  endsFlat?: boolean | undefined;
}

/**
 * The one simulation, behind backtests, sweeps and walk-forward folds. It goes from signal to signal and from fill to
 * fill, starting flat with the equity that `tallies` has reached, and adds what happens to `tallies` and `journal`.
 */
export function simulate(
  instrument: Instrument,
  signals: Signals,
  settings: Settings,
  leg: Leg,
  tallies: Tallies,
  journal: Journal,
): void {
  const { bars, fillsAtOpen, lag } = instrument;
  const account = new Account(instrument, settings, leg.from, tallies, journal);
  const stops = Stops.for(instrument, settings);
  const prices = fillsAtOpen ? bars.open : bars.close;
  const fillIn = fillsAtOpen ? openOf : closeOf;
  const signalsEnd = leg.to - lag;
  const lastMoment = closeOf(leg.to - 1);

  let entry = nextSet(signals.enter, leg.from, signalsEnd);
  while (entry < signalsEnd && !account.isRuined) {
    const side = isSet(signals.enterShort, entry) ? -1 : 1;
    const entered = fillIn(entry + lag);
    let resume = entry + 1;
    if (account.enter(side, entered, prices[entry + lag]!)) {
      const exit = nextSet(side > 0 ? signals.leaveLong : signals.leaveShort, entry + 1, signalsEnd);
      const until = exit < signalsEnd ? fillIn(exit + lag) : lastMoment;
      const stop = stops?.find(side, prices[entry + lag]!, entered, until);
      if (stop) account.exit(stop.moment, stop.price, stop.reason);
      else if (exit < signalsEnd) account.exit(until, prices[exit + lag]!, 'signal');
      else if (leg.endsFlat) account.exit(until, bars.close[leg.to - 1]!, 'signal');
      // A stop drops the signal due with it. An exit signal is looked at again, as it may also enter the other side.
      resume = stop ? barOf(stop.moment) + 1 - lag : exit;
    }
    entry = nextSet(signals.enter, resume, signalsEnd);
  }
  account.finish(leg.to);
}
