import { DEMO_BACKTEST, DEMO_LARGE, DEMO_OPTIMIZATION, DEMO_PROJECT, DEMO_RUNNING, DEMO_VARIANT } from './ids.ts';
import { type Body, Refusal, type Routes, windowOf } from './protocol.ts';
import { apiDate, figuresOf, parametersOf, resultOf } from './results.ts';
import { type Run, simulateRun } from './run.ts';
import { chartNames, chartOf, insightsOf, logsOf } from './run-data.ts';

const PLANS = [
  { id: DEMO_BACKTEST, name: 'Calm Green Heron', orders: 640, takeProfitPercent: 2, created: '2026-01-05 09:30:00' },
  { id: DEMO_VARIANT, name: 'Swift Amber Otter', orders: 610, takeProfitPercent: 4, created: '2026-01-06 14:12:41' },
  { id: DEMO_LARGE, name: 'Busy Violet Badger', orders: 10_000, takeProfitPercent: 1, created: '2026-01-07 08:03:19' },
  { id: DEMO_RUNNING, name: 'Patient Blue Crane', orders: 130, takeProfitPercent: 3, created: '2026-01-08 17:45:02' },
];

const runs = new Map<string, Run>();

function runOf({ backtestId }: Body) {
  const plan = PLANS.find(({ id }) => id === backtestId);
  if (!plan) throw new Refusal('Backtest not found.');
  const run = runs.get(plan.id) ?? simulateRun(plan);
  runs.set(plan.id, run);
  const completed = plan.id !== DEMO_RUNNING;
  const { id, name, created } = plan;
  const status = completed ? 'Completed.' : 'Running: 20%';
  return {
    run,
    head: {
      backtestId: id,
      name,
      created,
      completed,
      status,
      progress: completed ? 1 : 0.2,
      parameterSet: parametersOf(run),
    },
  };
}

function readBacktest(body: Body) {
  const { run, head } = runOf(body);
  const { start, end } = figuresOf(run);
  const results = head.completed ? resultOf(run) : { statistics: [], totalPerformance: null };
  return {
    backtest: {
      ...head,
      ...results,
      backtestStart: apiDate(start),
      backtestEnd: apiDate(end),
      charts: chartNames(run),
    },
  };
}

function listBacktests({ includeStatistics }: Body) {
  const backtests = PLANS.map(({ id }) => {
    const { run, head } = runOf({ backtestId: id });
    const { sharpeRatio, netProfit, drawdown, winRate } = figuresOf(run);
    const statistics = { sharpeRatio, netProfit, drawdown, winRate, trades: run.orders.length };
    return { ...head, ...(includeStatistics && head.completed ? statistics : {}) };
  });
  return { backtests, count: backtests.length };
}

const optimization = {
  optimizationId: DEMO_OPTIMIZATION,
  projectId: DEMO_PROJECT,
  name: 'Take profit',
  status: 'completed',
  created: '2026-01-06 14:00:00',
  criterion: { target: 'TotalPerformance.PortfolioStatistics.SharpeRatio', extremum: 'max' },
};

function readOptimization({ optimizationId }: Body) {
  if (optimizationId !== DEMO_OPTIMIZATION) throw new Refusal('Optimization not found.');
  const backtests = [DEMO_BACKTEST, DEMO_VARIANT].map((id) => {
    const { run } = runOf({ backtestId: id });
    const { drawdown, netProfit, sharpeRatio, winRate } = figuresOf(run);
    const placed = {
      7: drawdown,
      12: netProfit,
      15: sharpeRatio,
      16: run.totals.fees,
      17: run.orders.length,
      20: winRate,
    };
    return [
      id,
      { id, exitCode: 0, parameterSet: parametersOf(run), statistics: Object.assign(Array(21).fill(0), placed) },
    ];
  });
  return { optimization: { ...optimization, backtests: Object.fromEntries(backtests) } };
}

export function backtestRoutes(): Routes {
  const prepared = new Set<unknown>();
  return {
    'backtests/list': listBacktests,
    'backtests/read': readBacktest,
    'backtests/orders/read': (body) => {
      const page = windowOf('orders', runOf(body).run.orders, body.start, body.end, 100);
      if (prepared.has(body.backtestId)) return page;
      prepared.add(body.backtestId);
      return { status: 'loading', progress: 0.5 };
    },
    'backtests/chart/read': (body) => chartOf(runOf(body).run, body),
    'backtests/read/insights': (body) => windowOf('insights', insightsOf(runOf(body).run), body.start, body.end, 100),
    'backtests/read/log': (body) => {
      if (!('query' in body)) throw new Refusal('Required parameter query is missing.');
      return windowOf('logs', logsOf(runOf(body).run, body.query), body.start, body.end, 200);
    },
    'optimizations/list': () => ({ optimizations: [optimization] }),
    'optimizations/read': readOptimization,
  };
}
