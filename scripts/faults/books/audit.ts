import type { Subject } from '../subjects.ts';
import { checkAccounts } from './accounts.ts';
import { checkBlinkx } from './blinkx.ts';
import { Check } from './check.ts';
import { checkCopied } from './copied.ts';
import { checkBacktest, checkMarkets } from './markets.ts';
import { checkQuantConnect } from './quantconnect.ts';

/** Checks a healthy answer against what the simulator holds. Only then may it stand as the truth for faulted ones. */
export async function audit(subject: Subject): Promise<Check> {
  const check = new Check();
  const { name, stage, truth, exchanges, needs } = subject;
  if (exchanges.length === 0 && !needs) return check;
  if (stage.server.name === 'quantconnect') await checkQuantConnect(subject, check);
  else if (stage.server.name === 'blinkx') await checkBlinkx(subject, check);
  else if (/backtest|sweep/.test(name)) checkBacktest(subject, check);
  else {
    await checkAccounts(subject, check);
    checkMarkets(subject, check);
  }
  checkCopied(subject, check);
  // BTSE lists spot fills only by coin, so its ledger can never be known to be whole.
  if (/pnl|ledger/.test(name) && exchanges.some(({ request }) => request.includes('btse'))) {
    check.value('complete', truth.complete, false);
  }
  return check;
}
