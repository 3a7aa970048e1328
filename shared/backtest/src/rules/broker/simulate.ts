import { keepShapeOf } from '@marketglass/core/shapes';
import { barOf, closeOf, openOf } from '../../simulation/moment.ts';
import type { Sink } from '../../simulation/sink.ts';
import type { Leg } from '../../simulation/study.ts';
import type { Settings } from '../settings.ts';
import { isSet, nextSet } from '../signals/bits.ts';
import type { Signals } from '../signals/signals.ts';
import { Account } from './account.ts';
import type { Instrument } from './instrument.ts';
import { Stops } from './stops.ts';

/** Trades one market's signals over a leg. It jumps from signal to signal, and never visits the bars one by one. */
export function simulate(instrument: Instrument, signals: Signals, settings: Settings, leg: Leg, sink: Sink): void {
  const { bars, askBars, fillsAtOpen, lag } = instrument;
  const account = new Account(instrument, settings, leg.from, sink);
  const stops = Stops.for(instrument, settings);
  const bids = fillsAtOpen ? bars.open : bars.close;
  const asks = fillsAtOpen ? askBars.open : askBars.close;
  const fillIn = fillsAtOpen ? openOf : closeOf;
  const signalsEnd = leg.to - lag;
  const lastMoment = closeOf(leg.to - 1);

  let entry = nextSet(signals.enter, leg.from, signalsEnd);
  while (entry < signalsEnd && !account.isRuined) {
    const side = isSet(signals.enterShort, entry) ? -1 : 1;
    const entered = fillIn(entry + lag);
    const entryPrice = (side > 0 ? asks : bids)[entry + lag]!;
    let resume = entry + 1;
    if (account.enter(side, entered, entryPrice)) {
      const exit = nextSet(side > 0 ? signals.leaveLong : signals.leaveShort, entry + 1, signalsEnd);
      const until = exit < signalsEnd ? fillIn(exit + lag) : lastMoment;
      const stop = stops?.find(side, entryPrice, entered, until);
      if (stop) account.exit(stop.moment, stop.price, stop.reason);
      else if (exit < signalsEnd) account.exit(until, (side > 0 ? bids : asks)[exit + lag]!, 'signal');
      else if (leg.endsFlat) account.exit(until, (side > 0 ? bars : askBars).close[leg.to - 1]!, 'signal');
      // A stop drops the signal due with it. An exit signal is looked at again, as it may also enter the other side.
      resume = stop ? barOf(stop.moment) + 1 - lag : exit;
    }
    entry = nextSet(signals.enter, resume, signalsEnd);
  }
  account.finish(leg.to);
  keepShapeOf(account, bars.time.length);
  if (stops) keepShapeOf(stops, bars.time.length);
}
