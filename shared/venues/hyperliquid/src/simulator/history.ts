import { DAY, HOUR } from '@marketglass/core/time';
import { POSITIONS } from './holdings.ts';
import { type Coin, priceOf, rateOf } from './markets.ts';
import { type Handlers, pageOf, text, ZERO_HASH } from './wire.ts';

const FEE_RATE = 0.00045;
const ROUND_TRIPS = 9;
/** Older funding is summed by day. */
const HOURLY_FUNDING_DAYS = 2;

/** A negative size sells. With `openedAt`, the fill closes a long that was opened then. */
function fillAt(time: number, coin: Coin, size: number, openedAt?: number) {
  const price = priceOf(coin, time);
  return {
    coin,
    px: text(price),
    sz: text(Math.abs(size)),
    side: size > 0 ? 'B' : 'A',
    time,
    startPosition: text(openedAt ? -size : 0),
    dir: openedAt ? 'Close Long' : `Open ${size > 0 ? 'Long' : 'Short'}`,
    closedPnl: text(openedAt ? -size * (price - priceOf(coin, openedAt)) : 0),
    hash: ZERO_HASH,
    oid: time / 1000,
    crossed: true,
    fee: text(Math.abs(size) * price * FEE_RATE),
    feeToken: 'USDC',
    tid: time + 7,
  };
}

function fillsUntil(since: number) {
  const roundTrips = Array.from({ length: ROUND_TRIPS }, (_, index) => {
    const openedAt = since - (index * 3 + 2) * DAY - 5 * HOUR;
    const [coin, size] = index % 2 === 0 ? (['ETH', 0.8] as const) : (['SOL', 12] as const);
    return [fillAt(openedAt, coin, size), fillAt(openedAt + 9 * HOUR, coin, -size, openedAt)];
  });
  // The buyer of a spot coin pays the fee in that coin.
  const spotBuy = { ...fillAt(since - 12 * DAY - HOUR, '@107', 20), dir: 'Buy', fee: '0.014', feeToken: 'HYPE' };
  const openings = POSITIONS.map(({ coin, size, daysHeld }) => fillAt(since - daysHeld * DAY, coin, size));
  return [...roundTrips.flat(), spotBuy, ...openings];
}

function fundingUntil(since: number) {
  const hourlyFrom = (Math.floor(since / DAY) - HOURLY_FUNDING_DAYS) * DAY;
  return POSITIONS.flatMap(({ coin, size, daysHeld }) => {
    const rows = [];
    for (let time = Math.ceil(since / DAY - daysHeld) * DAY; time <= since; time += time < hourlyFrom ? DAY : HOUR) {
      const nSamples = time < hourlyFrom ? 24 : null;
      const rate = rateOf(coin, time);
      const usdc = text(-size * priceOf(coin, time) * rate * (nSamples ?? 1));
      const delta = { type: 'funding', coin, usdc, szi: text(size), fundingRate: rate.toFixed(9), nSamples };
      rows.push({ time, hash: ZERO_HASH, delta });
    }
    return rows;
  });
}

function updatesUntil(since: number) {
  const daysAgo = (days: number, delta: object) => ({ time: since - days * DAY, hash: ZERO_HASH, delta });
  return [
    daysAgo(28, { type: 'deposit', usdc: '3000.0' }),
    daysAgo(13, { type: 'accountClassTransfer', usdc: '900.0', toPerp: false }),
    daysAgo(4, { type: 'withdraw', usdc: '399.0', nonce: since, fee: '1.0' }),
  ];
}

export function historyHandlers(since: number): Handlers {
  return {
    userFillsByTime: (query) => pageOf(fillsUntil(since), query, 2000),
    userTwapSliceFillsByTime: () => [],
    userFunding: (query) => pageOf(fundingUntil(since), query, 500),
    userNonFundingLedgerUpdates: (query) => pageOf(updatesUntil(since), query, 500),
  };
}
