import { withErrorLocation } from '@marketglass/core/errors';
import { mapSteadily } from '@marketglass/core/shapes';
import { type BrokerSettings, readSettings } from '../broker/settings.ts';
import type { Context } from '../builtins/builtin.ts';
import type { CheckedScript } from '../check/check.ts';
import { constant } from '../check/tree.ts';
import { STRING } from '../check/types.ts';
import { scriptError } from '../syntax/position.ts';
import { compileConstants } from './constants.ts';
import { uniqueNamer } from './inputs.ts';

/** What the `strategy()` or `indicator()` call and the `plot()` calls say. */
export interface Declaration {
  title: string;
  settings: BrokerSettings;
  drawingLimits: Context['drawingLimits'];
  /** How many of the latest bars the script runs on. Zero for all. */
  barCount: number;
  /** Whether a request inside another takes its symbol and timeframe from the outer one. */
  hasDynamicRequests: boolean;
  plotTitles: string[];
}

const DEFAULT_DRAWINGS = 50;
const MAX_DRAWINGS = 500;

export function compileDeclaration({ header, plotTitles, version }: CheckedScript) {
  const names = [...header.args.keys()];
  const titles = plotTitles.map((title) => title ?? constant('', STRING, header.at));
  const evaluate = compileConstants([...header.args.values(), ...titles], version, true);

  return (inputs: readonly unknown[]): Declaration => {
    const values = evaluate(inputs);
    const args = Object.fromEntries(names.map((name, index) => [name, values[index]]));
    if (args.use_bar_magnifier) {
      const advice = "The bar magnifier needs lower timeframes. Set it to false to fill on the chart's bars.";
      throw scriptError(header.args.get('use_bar_magnifier')!.at, `use_bar_magnifier is not supported. ${advice}`);
    }
    const drawings = (name: string) => Math.max(1, Math.min(Number(args[name]) || DEFAULT_DRAWINGS, MAX_DRAWINGS));
    const uniqueTitle = uniqueNamer();
    return {
      title: String(args.title ?? ''),
      settings: withErrorLocation(`Line ${header.at.line}`, () => readSettings(args, version)),
      drawingLimits: {
        line: drawings('max_lines_count'),
        label: drawings('max_labels_count'),
        box: drawings('max_boxes_count'),
        polyline: drawings('max_polylines_count'),
      },
      barCount: Math.max(0, Math.trunc(Number(args.calc_bars_count)) || 0),
      hasDynamicRequests: Boolean(args.dynamic_requests ?? version === 6),
      plotTitles: mapSteadily(values.slice(names.length), (title) => uniqueTitle(String(title || 'Plot'))),
    };
  };
}
