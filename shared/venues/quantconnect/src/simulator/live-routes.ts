// A project that was deployed three times. The last deployment is still running.
import { DEMO_DEPLOYMENT, DEMO_FIRST_DEPLOYMENT, DEMO_PROJECT, DEMO_SECOND_DEPLOYMENT } from './ids.ts';
import { type Body, Refusal, type Routes, windowOf } from './protocol.ts';
import { apiDate, figuresOf, resultOf } from './results.ts';
import { type Run, simulateRun } from './run.ts';
import { chartNames, chartOf, insightsOf, logsOf } from './run-data.ts';

/** The second plan has a limit order early on, so that the first page of the project's orders has a `price` column. */
export const STOPPED_PLANS = [
  { id: DEMO_FIRST_DEPLOYMENT, orders: 30, takeProfitPercent: 4, start: Date.UTC(2020, 5, 1) },
  { id: DEMO_SECOND_DEPLOYMENT, orders: 120, takeProfitPercent: 1, start: Date.UTC(2021, 0, 4) },
];

/** As LEAN writes them: a figure that is zero is left out, and a security that is only watched has a price alone. */
function holdingsOf({ stocks }: Run) {
  const holdings = stocks.map(({ symbol, cents, lot }) => {
    const quantity = lot?.quantity ?? 0;
    const paid = lot?.cents ?? 0;
    const figures = {
      a: paid / 100,
      q: quantity,
      p: cents / 100,
      v: (quantity * cents) / 100,
      u: (quantity * (cents - paid)) / 100,
      up: paid && Math.round((cents / paid - 1) * 1e4) / 100,
    };
    return [symbol.id, Object.fromEntries(Object.entries(figures).filter(([, figure]) => figure !== 0))];
  });
  return Object.fromEntries(holdings);
}

function cashOf({ totals: { cash } }: Run) {
  return { USD: { symbol: 'USD', amount: cash, conversionRate: 1, currencySymbol: '$', valueInAccountCurrency: cash } };
}

export function liveRoutes(): Routes {
  const latest = simulateRun({ id: DEMO_DEPLOYMENT, orders: 230, takeProfitPercent: 2 });
  const runs = [...STOPPED_PLANS.map((plan) => simulateRun(plan)), latest];
  const orders = runs.flatMap((run) => run.orders);

  function deploymentOf(run: Run) {
    const { start, end, endEquity } = figuresOf(run);
    return {
      projectId: DEMO_PROJECT,
      deployId: run.plan.id,
      status: run === latest ? 'Running' : 'Stopped',
      launched: apiDate(start),
      stopped: run === latest ? null : apiDate(end),
      brokerage: 'PaperBrokerage',
      equity: endEquity,
    };
  }

  function runOf(algorithmId: unknown): Run {
    const run = runs.find(({ plan }) => plan.id === algorithmId);
    if (!run) throw new Refusal('Deployment not found.');
    return run;
  }

  function readLogs({ algorithmId, deploymentLogs, query, startLine, endLine }: Body) {
    const run = runOf(algorithmId);
    const linesOf = (some: Run[], text: unknown) => some.flatMap((one) => logsOf(one, text));
    return {
      ...windowOf('logs', linesOf(deploymentLogs ? [run] : runs, query), startLine, endLine, 250),
      // As documented, the length covers every deployment, and the offset takes no notice of the query.
      length: linesOf(runs, query).length,
      deploymentOffset: linesOf(runs.slice(0, runs.indexOf(run)), '').length,
    };
  }

  return {
    'live/list': ({ status }) => ({ live: runs.map(deploymentOf).filter((one) => !status || one.status === status) }),
    'live/read': () => ({
      ...deploymentOf(latest),
      projectName: 'Swing Rotation',
      runtimeStatistics: resultOf(latest).runtimeStatistics,
      charts: chartNames(latest),
      files: [{ name: 'main.py', content: '# private: deployed source' }],
    }),
    'live/portfolio/read': () => ({ portfolio: { holdings: holdingsOf(latest), cash: cashOf(latest) } }),
    // The real route ignores `algorithmId` too.
    'live/orders/read': ({ start, end }) => windowOf('orders', orders, start, end, 100),
    'live/insights/read': ({ algorithmId = DEMO_DEPLOYMENT, start, end }) =>
      windowOf('insights', insightsOf(runOf(algorithmId)), start, end, 100),
    'live/chart/read': (body) => chartOf(latest, body),
    'live/logs/read': readLogs,
  };
}
