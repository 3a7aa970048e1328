import { sum } from '@marketglass/core/decimal';
import { DAY, HOUR, SECOND } from '@marketglass/core/time';
import { type Coin, DEXES, priceOf } from './markets.ts';
import { type Handlers, type Query, text } from './wire.ts';

export const POSITIONS = [
  { coin: 'BTC', size: 0.06, daysHeld: 26 },
  { coin: 'HYPE', size: -40, daysHeld: 12 },
] as const;

const LEVERAGE = 3;
const CASH = { main: 4200, builder: 150 };

function perpetualState({ dex = '' }: Query, since: number) {
  if (!DEXES.has(dex)) return undefined;
  const positions = (dex ? [] : POSITIONS).map(({ coin, size, daysHeld }) => {
    const entry = priceOf(coin, since - daysHeld * DAY);
    const mark = priceOf(coin, Date.now());
    const value = Math.abs(size) * mark;
    return {
      coin,
      szi: text(size),
      leverage: { type: 'cross', value: LEVERAGE },
      entryPx: text(entry),
      positionValue: text(value),
      unrealizedPnl: text(size * (mark - entry)),
      liquidationPx: text(priceOf(coin, since) * (size > 0 ? 0.35 : 3.2)),
      marginUsed: text(value / LEVERAGE),
    };
  });
  const equity = sum([dex ? CASH.builder : CASH.main, ...positions.map(({ unrealizedPnl }) => unrealizedPnl)]);
  const margin = sum(positions.map(({ marginUsed }) => marginUsed));
  return {
    marginSummary: { accountValue: text(equity), totalMarginUsed: text(margin) },
    withdrawable: text(Math.max(0, equity - margin)),
    assetPositions: positions.map((position) => ({ type: 'oneWay', position })),
    time: Date.now(),
  };
}

function ordersAt(since: number) {
  const near = (coin: Coin, factor: number) => text(Number((priceOf(coin, since) * factor).toPrecision(4)));
  const limit = (oid: number, coin: Coin, side: string, size: number, factor: number) => ({
    oid,
    coin,
    side,
    orderType: 'Limit',
    limitPx: near(coin, factor),
    sz: text(size),
    origSz: text(size),
    isTrigger: false,
    triggerPx: '0.0',
    isPositionTpsl: false,
    reduceOnly: false,
    timestamp: since - (oid % 10) * HOUR,
    children: [],
  });
  const stop = (oid: number, coin: Coin, size: number, factor: number) => ({
    ...limit(oid, coin, 'A', size, factor * 0.92),
    orderType: 'Stop Market',
    isTrigger: true,
    triggerPx: near(coin, factor),
    isPositionTpsl: size === 0,
    reduceOnly: true,
  });
  const attached = stop(51_000_003, 'ETH', 0.5, 0.86);
  return [
    attached,
    stop(51_000_001, 'BTC', 0, 0.9),
    { ...limit(51_000_002, 'ETH', 'B', 0.5, 0.93), children: [attached] },
    limit(51_000_004, '@107', 'A', 10, 1.25),
  ];
}

const spotBalance = (coin: string, token: number, total: string, hold = '0.0') => ({ coin, token, total, hold });

function twapHistory(since: number) {
  const timestamp = since - HOUR;
  const state = { coin: 'SOL', side: 'B', sz: '4.0', executedSz: '0.0', minutes: 720, reduceOnly: false, timestamp };
  return [{ time: timestamp / SECOND, state, status: { status: 'activated' }, twapId: 7301 }];
}

/** `since` dates the account's state. */
export function holdingHandlers(since: number): Handlers {
  return {
    userRole: () => ({ role: 'user' }),
    userAbstraction: () => 'default',
    spotClearinghouseState: () => ({
      balances: [
        spotBalance('USDC', 0, '850.25'),
        spotBalance('HYPE', 150, '45.0', '10.0'),
        spotBalance('UBTC', 197, '0.012'),
      ],
    }),
    clearinghouseState: (query) => perpetualState(query, since),
    userVaultEquities: () => [],
    delegatorSummary: () => ({ delegated: '25.0', undelegated: '0.0', totalPendingWithdrawal: '0.0' }),
    borrowLendUserState: () => ({ tokenToState: [], health: 'healthy', healthFactor: null }),
    frontendOpenOrders: ({ dex }) => (dex ? [] : ordersAt(since)),
    twapHistory: () => twapHistory(since),
  };
}
