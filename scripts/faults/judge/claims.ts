// Reads from a warning's words which part of an answer it speaks of.
import type { Row } from './answer.ts';

/** What a warning says is missing or unknown. Each part that it states narrows it. */
export interface Claim {
  /** Its first sentence, without the cause. */
  text: string;
  /** The account or exchange. */
  source: string | undefined;
  /** The most rows that it admits to. */
  count: number;
  coins: string[];
  wallets: string[];
  market: 'spot' | 'derivative' | undefined;
  from: number;
  to: number;
}

const SOURCE = /^(\w+): /;
const CAUSE = /(?: \(|[.:] |, since ).*/s;
const COIN = /BTC|XBT|ETH|SOL|XRP|DOGE|HYPE|RELIANCE|INFY|TCS|SBIN|NIFTY/g;
const WALLET = /\b(earn|funding|spot|cross|isolated|unified|trading|staking|futures)\b/gi;
const SAME_WALLET: Record<string, string> = { trading: 'unified', cross: 'futures', isolated: 'futures' };
const DERIVATIVE = /futures|perpetual|linear|inverse|swap|contracts|USD-M|COIN-M/i;
const TIME = String.raw`(\d{4}-\d\d-\d\dT[\d:.]+Z)`;

function timeAfter(words: string, text: string): number | undefined {
  return Date.parse(new RegExp(`\\b(?:${words}) ${TIME}`).exec(text)?.[1] ?? '') || undefined;
}

const coinsIn = (text: string): string[] => text.replaceAll('HitBTC', '').replaceAll('XBT', 'BTC').match(COIN) ?? [];
const walletsIn = (text: string) =>
  (text.replaceAll('_', ' ').match(WALLET) ?? []).map((word) => SAME_WALLET[word.toLowerCase()] ?? word.toLowerCase());

export function claimOf(warning: string): Claim {
  const text = warning.replace(SOURCE, '').replace(CAUSE, '');
  const [isSpot, isDerivative] = [/\bspot\b/i.test(text), DERIVATIVE.test(text)];
  // One row of a market list, or one price, may stand behind any number of rows.
  const count = /markets|contracts|prices|tickers|assets/.test(text) ? undefined : /^(\d+) of /.exec(text)?.[1];
  return {
    text,
    source: SOURCE.exec(warning)?.[1],
    count: Number(count ?? Infinity),
    coins: / and \d+ more/.test(text) ? [] : coinsIn(text),
    wallets: walletsIn(text),
    market: isSpot === isDerivative ? undefined : isSpot ? 'spot' : 'derivative',
    from: timeAfter('from|after|between', text) ?? -Infinity,
    to: timeAfter('before|to|and', text) ?? Infinity,
  };
}

/** Whether nothing that the claim states rules the row out. */
export function fitsRow({ text, source, coins, wallets, market, from, to }: Claim, row: Row): boolean {
  const owner = row.account ?? row.exchange;
  const rowCoins = coinsIn(String(row.symbol ?? row.asset ?? ''));
  const rowWallets = row.symbol === undefined ? walletsIn(String(row.wallet ?? '')) : [];
  const time = Date.parse(String(row.time ?? row.created_at));
  // One symbol of a list, such as BTC-USDT-SWAP, does not rule out a spot pair that is named beside it.
  const isNamed = text.split(/,? /).includes(String(row.symbol)) && !DERIVATIVE.test(text.replaceAll('-SWAP', ''));
  const overlaps = (named: string[], own: string[]) =>
    named.length === 0 || own.length === 0 || own.some((word) => named.includes(word));
  return (
    (!source || !owner || source === owner) &&
    (!market ||
      !row.market ||
      (isNamed && market === 'derivative') ||
      (market === 'spot') === (row.market === 'spot')) &&
    overlaps(coins, rowCoins) &&
    overlaps(wallets, rowWallets) &&
    !(time < from || time > to)
  );
}
