import { example, namesIn, pathOf, recording } from '@marketglass/testing/bitget-recordings';
import { expect, test } from 'vitest';
import { api } from '../src/api.ts';
import { simulatedBitgetCandles } from '../src/simulator/candle-routes.ts';
import { classicRoutes } from '../src/simulator/classic-routes.ts';
import { ledgerRoutes } from '../src/simulator/ledger-routes.ts';
import { marketRoutes } from '../src/simulator/market-routes.ts';
import { unifiedRoutes } from '../src/simulator/unified-routes.ts';

const RECORDINGS = namesIn(api.endpoints, 'replies', 'bitget');

const routeOf = (name) => pathOf(api.endpoints, name);

/** The simulator's reply to the request that a file answers. */
function simulated(name) {
  const [route, variant = ''] = name.split('.');
  const isCoinMargined = variant === 'COIN-FUTURES' || route.startsWith('v3-market');
  const category = isCoinMargined ? 'COIN-FUTURES' : 'USDT-FUTURES';
  const query = {
    [route.startsWith('v3') ? 'category' : 'productType']: category,
    ...(/market/.test(route) &&
      !/contracts|instruments/.test(route) && { symbol: isCoinMargined ? 'BTCUSD_CM' : 'BTCUSDT' }),
    ...(variant === 'empty' && { category: 'OTHER' }),
    ...(route.includes('strategy') && { type: variant }),
  };
  const holdMode = variant === 'one-way' || isCoinMargined ? 'one_way_mode' : 'hedge_mode';
  const routes = {
    ...simulatedBitgetCandles(),
    ...marketRoutes,
    ...classicRoutes,
    ...ledgerRoutes,
    ...unifiedRoutes(holdMode),
  };
  return routes[routeOf(name)](new URLSearchParams(query)).json();
}

function typeOf(value) {
  if (Array.isArray(value)) return 'list';
  return typeof value === 'string' && Number.isFinite(Number(value)) ? 'decimal text' : typeof value;
}

/** Every key path in some replies, with the types of the values under it that are not blank. */
function shapeOf(value, path = '', shape = new Map()) {
  const types = shape.get(path) ?? shape.set(path, new Set()).get(path);
  // A client's order id is any text, digits included.
  if (value !== null && value !== '') types.add(path.endsWith('clientOid') ? typeof value : typeOf(value));
  if (typeof value !== 'object' || value === null) return shape;
  for (const [key, inner] of Object.entries(value))
    shapeOf(inner, Array.isArray(value) ? `${path}[]` : `${path}.${key}`, shape);
  return shape;
}

/** What `shape` has that `other` lacks: a key, or a type where `other` shows one. */
function beyond(shape, other) {
  return [...shape].flatMap(([path, types]) => {
    const known = other.get(path);
    if (!known) return [path];
    return [...types].filter((type) => known.size > 0 && !known.has(type)).map((type) => `${path} as ${type}`);
  });
}

test.each(RECORDINGS)('the simulator has the keys and types of %s, and no others', async (name) => {
  const own = shapeOf([await simulated(name)]);
  // Some recordings are cut short or older, so the simulator's keys may come from any one of the route.
  const ofRoute = RECORDINGS.filter((other) => routeOf(other) === routeOf(name)).map(recording);
  expect({ missing: beyond(shapeOf([recording(name)]), own), invented: beyond(own, shapeOf(ofRoute)) }).toEqual({
    missing: [],
    invented: [],
  });
});

// No recording shows these routes, so the documentation's examples stand in. The simulator may leave keys out.
const DOCUMENTED = namesIn(api.endpoints, 'bitget').filter(
  (name) =>
    /market|account/.test(name) &&
    !/candles|SPOT|USDC|COIN/.test(name) &&
    !RECORDINGS.some((other) => routeOf(other) === routeOf(name)),
);

test.each(DOCUMENTED)('the simulator invents no key or type that %s lacks', async (name) => {
  expect(beyond(shapeOf((await simulated(name)).data), shapeOf(example(name).data))).toEqual([]);
});

const isNear = (value, expected, share = 0.001) => Math.abs(value - expected) <= Math.abs(expected) * share;

function isHundredth(row) {
  const [long, short, ratio] = [/^long(?!Short)/, /^short/, /^longShort/].map(
    (key) => row[Object.keys(row).find((own) => key.test(own))],
  );
  return isNear(Number(long) + Number(short), 1) && Math.abs(ratio - long / short / 100) < 0.00011;
}

const isClosing = ({ side, posSide }) => (side === 'buy') === (posSide === 'short');
const withSide = (side) => (row) => row.side === side && row.posSide === 'long' && row.status === 'pending';

const everyRow = (rule) => (rows) => rows.length > 0 && rows.every(rule);
const opensWithFeeApart = ({ businessType, amount, fee }) =>
  !businessType.startsWith('open') || (+amount === 0 && fee < 0);
const isDeposit = everyRow(({ size, type }) => size > 0 && type === 'deposit');
const isWithdrawal = everyRow(({ size, fee }) => size > 0 && fee < 0 && -fee < size);
const paysNegativeFees = everyRow(({ fee }) => fee <= 0);

/** For each recording, a rule about units or meaning that its rows follow. */
const CONVENTIONS = {
  'v2-mix-account-bill': ({ bills }) => bills.some(({ fee }) => fee < 0) && bills.every(opensWithFeeApart),
  'v2-mix-account-bill.transfer': ({ bills }) => paysNegativeFees(bills),
  'v2-spot-account-bills': (rows) => rows.some(({ size }) => size < 0) && rows.every(({ fees }) => fees <= 0),
  'v2-spot-wallet-deposit-records': isDeposit,
  'v2-spot-wallet-withdrawal-records': isWithdrawal,
  'v3-account-deposit-records': isDeposit,
  'v3-account-withdrawal-records': isWithdrawal,
  'v3-account-financial-records.MARGIN': paysNegativeFees,
  'v3-account-financial-records.empty': ({ list, cursor }) => list === null && cursor === null,
  'v3-account-financial-records.funding-fee': (rows) =>
    rows.some(({ type, amount, fee }) => type.endsWith('SETTLE_FEE_USER_OUT') && amount < 0 && +fee === 0),
  // An opening trade has no profit, so its amount is its fee.
  'v3-account-financial-records.trades': (rows) => rows.some(({ amount, fee }) => fee < 0 && amount === fee),
  'v3-account-funding-financial-records': (rows) =>
    rows.some(({ groupType, amount }) => groupType === 'deposit' && amount > 0),
  'v2-mix-market-account-long-short': (rows) => rows.every(isHundredth) && rows[0].ts < rows[1].ts,
  'v2-mix-market-position-long-short': (rows) => rows.every(isHundredth) && rows[0].ts < rows[1].ts,
  'v2-mix-market-long-short': (rows) => rows.every(isHundredth) && rows[0].ts < rows[1].ts,
  'v2-mix-market-contracts.COIN-FUTURES': (rows) => rows.length === 0,
  'v3-market-instruments.COIN-FUTURES': (rows) =>
    rows
      .map(({ symbol, type, minOrderQty }) => `${symbol} ${type} ${minOrderQty}`)
      .join()
      .replace(/Z\d\d/, 'Z') === 'BTCUSD_CM perpetual 1,BTCCMZ delivery 1',
  'v3-position-current-position.COIN-FUTURES': (rows) =>
    rows.length > 0 &&
    rows.every(
      ({ total, avgPrice, markPrice, unrealisedPnl }) =>
        /^\d+$/.test(total) && Math.abs(unrealisedPnl - total * (1 / avgPrice - 1 / markPrice)) < 1e-8,
    ),
  'v3-trade-history-orders.COIN-FUTURES': (rows) =>
    rows.length > 0 &&
    rows.every(
      ({ cumExecQty, cumExecValue, avgPrice, feeDetail: [{ fee, feeCoin }] }) =>
        cumExecQty === cumExecValue && feeCoin === 'BTC' && isNear(fee, (0.0002 * cumExecQty) / avgPrice),
    ),
  'v3-trade-history-orders.hedge': (rows) =>
    rows.some(isClosing) &&
    rows.every(
      (row) =>
        row.reduceOnly === 'NO' && isNear(row.cumExecValue, row.cumExecQty * row.avgPrice) && row.feeDetail[0].fee > 0,
    ),
  'v3-trade-history-orders.one-way': (rows) =>
    !rows.some(isClosing) && rows.some(({ reduceOnly }) => reduceOnly === 'YES'),
  'v3-trade-unfilled-strategy-orders.tpsl': (rows) =>
    rows.some((row) => row.posSide === 'long' && row.stopLoss > 0 && !row.triggerPrice),
  'v3-trade-unfilled-strategy-orders.trailing_stop': (rows) =>
    rows.some(withSide('sell')) &&
    rows.every(
      ({ triggerPrice, trailingStopParams: [trail] }) =>
        !triggerPrice && trail.trailType === 'ratio' && trail.trailVariance >= 1,
    ),
  'v3-trade-unfilled-strategy-orders.oco': (rows) =>
    rows.some(withSide('sell')) &&
    rows.every(({ triggerPrice, ocoParams: [oco] }) => !triggerPrice && oco.ocoLimitPrice - oco.ocoTriggerPrice > 0),
  'v3-trade-unfilled-strategy-orders.iceberg': (rows) =>
    rows.some(withSide('buy')) && rows.every(({ qty, icebergParams: [iceberg] }) => qty / iceberg.qtyPerOrder > 1),
  'v3-trade-unfilled-strategy-orders.twap': (rows) =>
    rows.length > 0 && rows.every(({ triggerPrice, twapParams }) => !triggerPrice && twapParams.length === 1),
  'v2-mix-account-accounts.cross-loss': ([row]) =>
    row.unrealizedPL < 0 &&
    row.available - row.accountEquity === -row.unrealizedPL &&
    row.crossedMaxAvailable <= row.accountEquity - row.crossedMargin,
};

test.each(RECORDINGS)('the simulator follows the units and conventions of %s', async (name) => {
  const follows = ({ data }) => CONVENTIONS[name](data.list ?? data);
  expect({ recorded: follows(recording(name)), simulated: follows(await simulated(name)) }).toEqual({
    recorded: true,
    simulated: true,
  });
});
