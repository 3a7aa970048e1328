import { expect, test } from 'vitest';
import { callAt, FUTURE, ist, outcomeOf, paperDay, SHARE } from './paper-day.ts';

const MIS = { product: 'MIS' };
const stop = (trigger_price, price = undefined) => ({ ...MIS, trigger_price, price });

test('a stop fills at the price that triggers it, and an SL that the price jumps past stays a limit order', () => {
  const { price, place, modify } = paperDay();
  price(100);
  const orders = [stop(95), stop(95, 94), stop(95, 90), stop(80)].map((rest) => place('SELL', 1, rest));
  const buy = place('BUY', 1, stop(105, 106));
  price(95.05);
  expect(orders.map(outcomeOf)).toEqual(Array(4).fill('trigger_pending'));
  price(92);
  expect(orders.map(outcomeOf)).toEqual([92, 'open', 92, 'trigger_pending']);
  expect(() => modify(orders[1], { trigger_price: 91 })).toThrow(/has triggered/);
  price(105);
  expect([outcomeOf(orders[1]), outcomeOf(buy)]).toEqual([94, 105]);
});

test.each([
  ['SELL', stop(100), SHARE, /must be below the last price, 100/],
  ['BUY', stop(99), SHARE, /must be above the last price/],
  ['SELL', stop(95, 96), SHARE, /price must be at or below its trigger_price/],
  ['BUY', stop(105, 104), SHARE, /price must be at or above/],
  ['SELL', stop(95), callAt(100), /SL-M is not taken/],
  ['SELL', stop(95), { ...SHARE, exchange: 'BSE' }, /SL-M is not taken/],
  ['SELL', stop(95.02), SHARE, /trigger_price must be a multiple/],
  ['BUY', { product: 'NRML' }, SHARE, /NRML is for futures/],
  ['BUY', { product: 'CNC' }, FUTURE, /CNC is for shares/],
])('a malformed order never enters the book (%#)', (side, rest, instrument, reason) => {
  const { broker, price, place } = paperDay({}, instrument);
  price(100);
  expect(() => place(side, 75, rest)).toThrow(reason);
  expect(broker.orders).toEqual([]);
});

test('ticks are checked in whole paise, and by the date', () => {
  const { price, place } = paperDay({}, { ...SHARE, tickSize: 0.1 });
  price(1400, '2025-04-11 10:00');
  expect(outcomeOf(place('BUY', 1, { price: 100.05 }))).toBe('open');
  price(1400, '2025-04-15 10:00');
  expect(() => place('BUY', 1, { price: 100.05 })).toThrow(/tick size, 0.1/);
});

// A long position of 10 from 100, with a stop at 95 and perhaps a target at 105.
// biome-ignore format: one case a line
test.each([
  ['an SL-M that the range reaches', stop(95), null, [100, 101, 90, 99], [95], 0],
  ['an SL whose limit the range stays within', stop(95, 94), null, [100, 101, 94, 94.5], [95], 0],
  ['an SL that is passed, and that the close comes back to', stop(95, 94), null, [100, 101, 90, 97], [94], 1],
  ['an SL that is passed for good', stop(95, 94), null, [100, 101, 90, 91], ['open'], 1],
  ['a stop and a target', stop(95), 105, [100, 110, 90, 108], [95, 'open'], 1],
  ['a passed SL and a target', stop(95, 94), 105, [100, 110, 90, 91], [94, 'open'], 1],
  ['a target alone', stop(95), 105, [100, 110, 96, 100], ['trigger_pending', 105], 0],
])('inside a candle, %s takes the worse case', (_, exit, target, candle, outcomes, worseCases) => {
  const { broker, openCandle, place, at } = paperDay();
  const close = openCandle('10:00', candle);
  place('BUY', 10, MIS);
  const targets = target ? [place('SELL', 10, { ...MIS, price: target })] : [];
  at('10:00:30');
  const orders = [place('SELL', 10, exit), ...targets];
  close();
  // The next candle opens before the strategy can cancel anything.
  openCandle('10:01', Array(4).fill(candle[3]));
  expect([orders.map(outcomeOf), broker.worseCases]).toEqual([outcomes, worseCases]);
});

test('a gap between candles fills an SL-M at the open, and a stop and a target for half each both fill', () => {
  const { openCandle, place } = paperDay();
  const close = openCandle('10:00', [100, 110, 94, 100]);
  place('BUY', 30, MIS);
  const orders = [stop(95), { ...MIS, price: 105 }, stop(90)].map((rest) => place('SELL', 10, rest));
  close();
  openCandle('10:01', [85, 86, 84, 85]);
  expect(orders.map(outcomeOf)).toEqual([95, 105, 85]);
});

test('modify and cancel act only on pending orders, and a refused change leaves the order as it was', () => {
  const { broker, price, place, modify, cancel } = paperDay({ startingBalance: 1500 });
  price(100);
  const order = place('BUY', 10, { price: 90 });
  expect(() => modify(order, { quantity: 20 })).toThrow(/Insufficient funds/);
  expect(() => modify(order, { price: 90.02 })).toThrow(/tick size/);
  expect([order.state.terms, broker.account.funds().free]).toMatchObject([{ quantity: 10, limit: 90 }, 600]);
  modify(order, { price: 80 });
  price(85);
  expect([outcomeOf(order), broker.account.funds().free]).toEqual(['open', 700]);
  modify(order, { order_type: 'MARKET' });
  expect(outcomeOf(order)).toBe(85);
  expect(() => cancel(order)).toThrow('Order 1 cannot be cancelled: it is complete.');
  const other = place('BUY', 1, { price: 80 });
  cancel(other);
  price(70);
  expect(outcomeOf(other)).toBe('canceled');
});

test.each([
  ['2026-06-01', SHARE, '15:30', '15:20'],
  ['2026-06-01', FUTURE, '15:30', '15:25'],
  ['2026-08-03', SHARE, '15:30', '15:10'],
  ['2026-08-03', { ...SHARE, hasClosingAuction: true }, '15:15', '15:10'],
  ['2026-08-03', FUTURE, '15:40', '15:25'],
  ['2026-12-07', { ...SHARE, hasClosingAuction: true }, '15:30', '15:20'],
  ['2026-12-07', FUTURE, '15:45', '15:25'],
  ['2026-12-29', { ...FUTURE, contract: { ...FUTURE.contract, expiresAt: ist('2026-12-29 15:30') } }, '15:30', '15:25'],
])('on %s, day orders lapse at the close and MIS is squared off (%#)', (date, instrument, close, squareOff) => {
  const { broker, price, place, at } = paperDay({}, instrument);
  price(100, `${date} 09:14:59`);
  expect(place('BUY', 75).state.message).toMatch(/market is closed/);
  price(100, `${date} 09:15`);
  const [kept, , intraday] = [
    place('BUY', 75, { price: 90 }),
    place('SELL', 75, MIS),
    place('BUY', 75, { ...MIS, price: 90 }),
  ];
  price(98, `${date} 15:00`);
  at(`${date} ${squareOff}`);
  expect([outcomeOf(kept), intraday.state]).toMatchObject([
    'open',
    { status: 'canceled', time: ist(`${date} ${squareOff}`) },
  ]);
  expect(broker.account.fills[1]).toMatchObject({ price: 98, terms: { side: 'buy' }, charges: { square_off_fee: 50 } });
  expect(place('BUY', 75, MIS).state.message).toContain(`square-off at ${squareOff}`);
  price(80, `${date} 15:50`);
  expect(kept.state).toMatchObject({ status: 'canceled', time: ist(`${date} ${close}`) });
  expect(place('BUY', 75).state.message).toContain(`09:15 to ${close}`);
});

test('the square-off costs ₹59, takes a time, waits for a candle to close, and waits for a fresh price', () => {
  const onCandle = paperDay({ squareOffClock: '15:05' });
  const close = onCandle.openCandle('15:00', [1000, 1020, 990, 1010], 15);
  onCandle.place('BUY', 100, MIS);
  onCandle.at('15:10');
  close();
  expect([onCandle.broker.account.fills[1].time, onCandle.broker.account.profit()]).toMatchObject([
    ist('15:15'),
    { gross: 1000, charges: 141.72 },
  ]);

  let isStale = true;
  const { broker, price, place, at } = paperDay({}, SHARE, () => isStale);
  price(100);
  place('BUY', 1, MIS);
  at('15:21');
  isStale = false;
  price(90, '15:22');
  expect(broker.account.fills.map((fill) => fill.price)).toEqual([100, 90]);
});

test('an amo waits out the pre-open, meets the open and lasts that day, and a TTL order lasts its minutes', () => {
  const { price, place, at } = paperDay();
  price(100, '15:29');
  at('18:00');
  const amo = { variety: 'amo', isTrading: false };
  const orders = [{}, { price: 90 }, { trigger_price: 105 }].map((rest) => place('BUY', 1, { ...amo, ...rest }));
  price(80, '2026-06-02 09:05');
  price(110, '2026-06-02 09:15');
  const brief = place('BUY', 1, { price: 100, validity: 'TTL', validity_ttl: 2 });
  expect(orders.map(outcomeOf)).toEqual([110, 'open', 110]);
  price(99, '2026-06-02 09:18');
  at('2026-06-02 15:30');
  expect([orders[1], brief].map(outcomeOf)).toEqual(['canceled', 'canceled']);
});

test('only what is held, and not yet offered, can be sold for delivery', () => {
  const { price, place, cancel } = paperDay();
  price(100);
  place('BUY', 10);
  expect(place('SELL', 11).state.message).toMatch(/^Insufficient holdings to sell 11: 10 SHARE held/);
  const offer = place('SELL', 6, { price: 110 });
  expect(place('SELL', 5).state.message).toMatch(/already offer 6/);
  cancel(offer);
  expect([place('SELL', 10), place('SELL', 10, MIS)].map(outcomeOf)).toEqual([100, 100]);
});

test('funds: each product blocks its share, an exit needs none, and a gap is checked again', () => {
  const blockedBy = (instrument, ...orders) => {
    const { broker, price, place } = paperDay({ startingBalance: 1e7 }, instrument);
    for (const one of [instrument, callAt(20_200)]) price(100, undefined, one);
    for (const [side, rest] of orders) place(side, 75, rest);
    return broker.account.funds().used;
  };
  expect(blockedBy(SHARE, ['BUY'])).toBe(7500);
  expect(blockedBy(SHARE, ['SELL', MIS], ['BUY', stop(110)], ['BUY', { ...MIS, price: 90 }])).toBe(1500);
  expect(blockedBy(FUTURE, ['BUY'])).toBe(900);
  expect(blockedBy(callAt(20_000), ['BUY'])).toBe(7500);
  expect(blockedBy(callAt(20_000), ['SELL'])).toBe(75 * 2400);
  // The premium, the 200 between the strikes, and 2% of the sold strike.
  expect(blockedBy(callAt(20_000), ['BUY', { instrument: callAt(20_200) }], ['SELL'])).toBe(75 * (100 + 200 + 400));

  const { price, place, at } = paperDay({ startingBalance: 10_036.98 });
  price(100);
  expect(place('BUY', 101).state.message).toMatch(/^Insufficient funds/);
  expect([place('BUY', 100), place('BUY', 1), place('SELL', 100)].map(outcomeOf)).toEqual([100, 'rejected', 100]);
  at('18:00');
  const amo = place('BUY', 90, { variety: 'amo', isTrading: false });
  price(120, '2026-06-02 09:15');
  expect(amo.state).toMatchObject({ status: 'rejected', message: expect.stringMatching(/^Insufficient funds/) });
});

test('without the rules, any size, price and hour fills free, short or not', () => {
  const { broker, price, place, at } = paperDay({ hasRules: false, startingBalance: 1 }, FUTURE);
  price(100, '20:00');
  expect(outcomeOf(place('SELL', 7, { ...MIS, price: 99.999 }))).toBe(100);
  at('2026-06-03 10:00');
  expect([broker.account.fills.length, broker.account.profit().charges]).toEqual([1, 0]);
});

test('a price costs nothing for the orders that it does not reach', () => {
  const { price, place } = paperDay();
  price(100, '09:15');
  const far = Array.from({ length: 500 }, (_, index) => place('BUY', 1, index % 2 ? { price: 50 } : stop(150)));
  const near = place('BUY', 1, { price: 99 });
  let reads = 0;
  for (const order of far) {
    const { state } = order;
    Object.defineProperty(order, 'state', { get: () => ++reads && state });
  }
  for (let step = 0; step < 1000; step++) price(98 + (step % 5));
  expect([reads, outcomeOf(near)]).toEqual([0, 99]);
});
