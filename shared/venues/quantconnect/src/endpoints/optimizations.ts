import { normalizeName } from '@marketglass/core/names';
import { identifier, optionalNumeric, optionalText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { readMap } from '../lean/fields.ts';
import { statisticValue } from '../lean/summary.ts';
import { endpoint, mapOf, optionalId, optionalTime, optionalWord, orEmptyList, readBy, textMap } from './schemas.ts';

/** A run's statistics come as a list, or as a map keyed by place in that list or by name. */
const STATISTIC_PLACES = {
  sharpe_ratio: 15,
  net_profit: 12,
  compounding_annual_return: 6,
  drawdown: 7,
  probabilistic_sharpe_ratio: 13,
  sortino_ratio: 21,
  win_rate: 20,
  total_orders: 17,
  total_fees: 16,
};

function readStatistics(value: unknown): Record<string, number | null> {
  const given = Object.entries(Array.isArray(value) ? value : readMap(value, 'statistics'));
  const byKey = new Map(given.map(([key, figure]) => [normalizeName(key), figure]));
  const figures = Object.entries(STATISTIC_PLACES).map(([name, place]) => {
    const figure: unknown = byKey.get(String(place)) ?? byKey.get(normalizeName(name));
    return [name, typeof figure === 'number' ? figure : typeof figure === 'string' ? statisticValue(figure) : null];
  });
  return Object.fromEntries(figures);
}

const criterion = orEmptyList(z.object({ target: optionalText, extremum: optionalText }))
  .nullish()
  .transform((goal) => (goal?.extremum && goal.target ? `${goal.extremum} ${goal.target}` : null));

const optimization = z.object({ optimizationId: identifier, name: optionalText, status: optionalWord, criterion });
const run = z.object({ exitCode: optionalNumeric, parameterSet: textMap, statistics: readBy(readStatistics) });

export const optimizations = {
  list: endpoint(
    '/optimizations/list',
    ['projectId'],
    z.object({ optimizations: rowsOf(optimization.extend({ created: optionalTime, sharpeRatio: optionalNumeric })) }),
  ),
  read: endpoint(
    '/optimizations/read',
    ['optimizationId'],
    z.object({ optimization: optimization.extend({ projectId: optionalId, backtests: mapOf(run).nullish() }) }),
  ),
};
