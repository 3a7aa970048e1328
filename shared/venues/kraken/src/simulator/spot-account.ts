import { DAY, HOUR, SECOND } from '@marketglass/core/time';
import { COINS } from '@marketglass/markets/simulation/coins';
import { simulatedPrice } from '@marketglass/markets/simulation/prices';
import { numberIn, type SimulatedRoutes } from '@marketglass/markets/simulation/series';
import { spotReply } from './wire.ts';

const PAGE_SIZE = 50;
const BOUGHT_EACH_TIME = 0.001;

type Keyed = [id: string, row: { time: number }];

const idOf = (letter: string, index: number) => `${letter}DEMO7-KRAKN-${String(index).padStart(6, '0')}`;

function page(name: string, rows: Keyed[], form: URLSearchParams): Response {
  const start = numberIn(form, 'start', 0);
  const end = numberIn(form, 'end', Infinity);
  const offset = numberIn(form, 'ofs', 0);
  const within = rows.filter(([, { time }]) => time > start && time <= end).sort(([, a], [, b]) => b.time - a.time);
  return spotReply({ [name]: Object.fromEntries(within.slice(offset, offset + PAGE_SIZE)), count: within.length });
}

/** A small purchase of bitcoin every third day. */
function purchases(anchor: number) {
  return Array.from({ length: 60 }, (_, index) => {
    const time = anchor - 5 * HOUR - index * 3 * DAY;
    const price = simulatedPrice(COINS.BTC, time);
    const cost = price * BOUGHT_EACH_TIME;
    return {
      ordertxid: idOf('O', 100 + index),
      pair: 'XXBTZUSD',
      time: time / SECOND,
      type: 'buy',
      ordertype: 'market',
      price: price.toFixed(5),
      cost: cost.toFixed(4),
      fee: (cost * 0.004).toFixed(4),
      vol: BOUGHT_EACH_TIME.toFixed(8),
    };
  });
}

function ledgerRows(anchor: number): Keyed[] {
  const row = (time: number, type: string, asset: string, amount: string, fee = '0.0000', subtype = '') => {
    return { time, type, subtype, aclass: 'currency', asset, amount, fee };
  };
  const daysAgo = (days: number) => (anchor - days * DAY) / SECOND;
  const rows = [
    ...purchases(anchor).flatMap(({ time, cost, fee, vol }) => [
      row(time, 'trade', 'ZUSD', `-${cost}`, fee),
      row(time, 'trade', 'XXBT', vol),
    ]),
    row(daysAgo(24), 'deposit', 'ZUSD', '3000.0000'),
    row(daysAgo(23), 'transfer', 'ZUSD', '-1500.0000', '0.0000', 'spottofutures'),
    row(daysAgo(13), 'rollover', 'ZUSD', '0.0000', '0.4200'),
    row(daysAgo(12), 'margin', 'ZUSD', '64.3000', '5.1000'),
    row(daysAgo(9), 'withdrawal', 'ZUSD', '-400.0000', '4.0000'),
    row(daysAgo(4), 'staking', 'SOL.S', '0.0310', '0.0062'),
  ];
  return rows.map((entry, index) => [idOf('L', index), entry]);
}

function openOrders(anchor: number) {
  const order = (pair: string, type: string, ordertype: string, price: number, vol: string) => ({
    status: 'open',
    opentm: (anchor - 2 * DAY) / SECOND,
    descr: { pair, type, ordertype, price: price.toFixed(1), price2: '0', leverage: 'none', close: '' },
    vol,
    vol_exec: '0.00000000',
    fee: '0.00000',
    price: '0.00000',
    stopprice: '0.00000',
    limitprice: '0.00000',
    oflags: 'fciq',
  });
  const bid = Math.round(simulatedPrice(COINS.ETH, anchor) * 0.9);
  const stop = Math.round(simulatedPrice(COINS.BTC, anchor) * 0.85);
  const open = {
    [idOf('O', 1)]: order('ETHUSD', 'buy', 'limit', bid, '0.25000000'),
    [idOf('O', 2)]: order('XBTUSD', 'sell', 'stop-loss', stop, '0.02000000'),
  };
  return { open, heldDollars: bid * 0.25 };
}

export function spotAccountRoutes(anchor: number): SimulatedRoutes {
  const { open, heldDollars } = openOrders(anchor);
  const trades = () => purchases(anchor).map((trade, index): Keyed => [idOf('T', index), trade]);
  return {
    '/0/private/GetApiKeyInfo': () =>
      spotReply({
        permissions: ['query-funds', 'query-open-trades', 'query-closed-trades', 'query-ledger'],
        query_from: '0',
        query_to: '0',
      }),
    '/0/private/BalanceEx': () =>
      spotReply({
        ZUSD: { balance: '2140.5000', hold_trade: heldDollars.toFixed(4) },
        XXBT: { balance: '0.0600000000', hold_trade: '0.0200000000' },
        'SOL.S': { balance: '12.4000000000', hold_trade: '0.0000000000' },
      }),
    '/0/private/OpenPositions': () => spotReply({}),
    '/0/private/OpenOrders': () => spotReply({ open }),
    '/0/private/TradesHistory': (form) => page('trades', trades(), form),
    '/0/private/Ledgers': (form) => page('ledger', ledgerRows(anchor), form),
  };
}
