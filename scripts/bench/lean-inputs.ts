// The large LEAN inputs of the benchmark, each with the answer that it must give.
import { leanFilesOf, simulateRun } from '@marketglass/venue-quantconnect/simulator';
import { scratchFile } from './workbench.ts';

export function writeBacktest(id: string, orders: number, takeProfitPercent = 1) {
  const run = simulateRun({ id, orders, takeProfitPercent });
  const files = Object.entries(leanFilesOf(run)).filter(([name]) => !name.includes('summary'));
  const [path = ''] = files.map(([name, text]) => scratchFile(name, text));
  return { path, texts: files.map(([, text]) => text), pnl: run.totals.pnl };
}

/** The same run under other names, so that each is read and held on its own. */
export const copyBacktest = (id: string, [result = '', events = '']: string[]) => {
  scratchFile(`${id}-order-events.json`, events);
  return scratchFile(`${id}.json`, result);
};

const START = Date.UTC(2020, 0, 2);
const timeOf = (row: number) => new Date(START + row * 60_000).toISOString().replace('.000', '');

/** Each of 500 shares is bought at 100.25 and then sold at 100.75, ten at a time. Every row has a tag of its own. */
export function writeOrdersCsv(name: string, rows: number) {
  const lines = Array.from({ length: rows }, (_, row) => {
    const [price, quantity] = row % 2 ? [100.75, -10] : [100.25, 10];
    const ticker = `S${Math.floor(row / 2) % 500}`;
    return `${timeOf(row)},${ticker},${price},${quantity},Market,Filled,${price * quantity},"${name} signal ${row}" `;
  });
  const path = scratchFile(`${name}.csv`, ['Time,Symbol,Price,Quantity,Type,Status,Value,Tag ', ...lines].join('\n'));
  return { path, pnl: (rows / 2) * 5 };
}

/** Lines of five bytes. The word "pass" sends each through the search for secrets. */
export const writeLog = (lines: number) =>
  scratchFile('long-log.txt', `2024-01-02 09:30:00 Launched\n${'pass\n'.repeat(lines - 1)}`);

const SPY = { value: 'SPY', id: 'SPY R735QTJ8XC9X', permtick: 'SPY' };

/** An order of the API that fills one share at a time, for 0.01 each. Odd ids buy at 100.25, and even ones sell at 100.75. */
export function orderInFills(backtestId: string, id: number, fills: number) {
  const [price, side] = id % 2 ? [100.25, 1] : [100.75, -1];
  const time = timeOf(id);
  const events = Array.from({ length: fills }, (_, index) => ({
    id: `${backtestId}-${id}-${index + 1}`,
    algorithmId: backtestId,
    orderId: id,
    orderEventId: index + 1,
    symbol: SPY.id,
    symbolValue: SPY.value,
    symbolPermtick: SPY.permtick,
    time: Date.parse(time) / 1000 + index,
    status: index === fills - 1 ? 'filled' : 'partiallyFilled',
    orderFeeAmount: 0.01,
    orderFeeCurrency: 'USD',
    fillPrice: price,
    fillPriceCurrency: 'USD',
    fillQuantity: side,
    direction: side > 0 ? 'buy' : 'sell',
    isAssignment: false,
    quantity: side * fills,
  }));
  const quantity = side * fills;
  return { id, symbol: SPY, securityType: 1, type: 0, status: 3, time, quantity, price, priceCurrency: 'USD', events };
}
