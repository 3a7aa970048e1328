import { DEMO_DEPLOYMENT, DEMO_PROJECT } from './ids.ts';
import { Refusal, type Routes, windowOf } from './protocol.ts';
import { apiDate, figuresOf, resultOf } from './results.ts';
import { simulateRun } from './run.ts';
import { chartNames, chartOf, insightsOf, logsOf } from './run-data.ts';

export function liveRoutes(): Routes {
  const run = simulateRun({ id: DEMO_DEPLOYMENT, orders: 230, takeProfitPercent: 2 });
  const { start, endEquity } = figuresOf(run);
  const deployment = {
    deployId: DEMO_DEPLOYMENT,
    status: 'Running',
    launched: apiDate(start),
    stopped: null,
    brokerage: 'PaperBrokerage',
  };
  const holdings = run.stocks.flatMap(({ symbol, cents, lot }) => {
    if (!lot) return [];
    const { quantity: q, cents: paid } = lot;
    const up = Math.round((cents / paid - 1) * 1e4) / 100;
    return [[symbol.id, { a: paid / 100, q, p: cents / 100, v: (q * cents) / 100, u: (q * (cents - paid)) / 100, up }]];
  });
  const cash = { USD: { amount: run.totals.cash, conversionRate: 1, valueInAccountCurrency: run.totals.cash } };
  return {
    'live/list': ({ status = 'Running' }) => ({
      live: status === 'Running' ? [{ ...deployment, projectId: DEMO_PROJECT, equity: endEquity }] : [],
    }),
    'live/read': () => ({
      ...deployment,
      projectName: 'Swing Rotation',
      runtimeStatistics: resultOf(run).runtimeStatistics,
      charts: chartNames(run),
      files: [{ name: 'main.py', content: '# private: deployed source' }],
    }),
    'live/portfolio/read': () => ({ portfolio: { holdings: Object.fromEntries(holdings), cash } }),
    'live/orders/read': (body) => windowOf('orders', run.orders, body.start, body.end, 100),
    'live/insights/read': (body) => windowOf('insights', insightsOf(run), body.start, body.end, 100),
    'live/chart/read': (body) => chartOf(run, body),
    'live/logs/read': (body) => {
      if (body.algorithmId !== DEMO_DEPLOYMENT) throw new Refusal('Deployment not found.');
      return windowOf('logs', logsOf(run, body.query), body.startLine, body.endLine, 200);
    },
  };
}
