import { INDICATOR_NAMES, INDICATORS } from '@marketglass/backtest/indicators/catalogue';
import { COLUMNS, NAME_ALIASES } from '@marketglass/backtest/indicators/indicator';
import { OPERATOR_ALIASES } from '@marketglass/backtest/rules/rules';
import { TEMPLATES } from '@marketglass/backtest/rules/templates';
import { tableSchema, toTable } from '@marketglass/toolkit/table';
import { defineTool } from '@marketglass/toolkit/tool';
import { z } from 'zod';

const USAGE = [
  'A condition is {indicator, field?, operator, value, direction?}; value is a number or a series such as bb.upper.',
  `A series is an indicator's key, key.field, or one of ${COLUMNS.join(', ')}. The first field is the default.`,
  'Two indicators of one kind each need a key. params.source chooses the series that an indicator reads.',
  'With direction "both", tag conditions "long" or "short"; untagged, the exit signal opens a short.',
  'Add symbols and a timeframe to a ready-made strategy, and pass it as strategy_config.',
];

export const listIndicators = defineTool({
  name: 'list_indicators',
  title: 'Indicators and strategies',
  description: 'The indicators, fields and operators that a strategy can use, and ready-made strategies.',
  risk: 'read',
  routes: [],
  input: z.object({}),
  output: z.object({
    indicators: tableSchema,
    operators: tableSchema,
    usage: z.array(z.string()),
    strategies: z.array(z.object({ summary: z.string(), strategy_config: z.record(z.string(), z.unknown()) })),
  }),
  example: {},
  run: async () => ({
    indicators: toTable(
      INDICATOR_NAMES.map((name) => {
        const { summary, defaults, fields, takesSource } = INDICATORS[name];
        const params = Object.entries({ ...defaults, ...(takesSource && { source: 'close' }) });
        return {
          name,
          params: params.map((param) => param.join('=')).join(', '),
          fields: fields.join(', '),
          aliases: NAME_ALIASES[name]?.join(', '),
          summary,
        };
      }),
    ),
    operators: toTable(
      Object.entries(OPERATOR_ALIASES).map(([name, aliases]) => ({ name, aliases: aliases.join(', ') })),
    ),
    usage: USAGE,
    strategies: TEMPLATES.map(({ summary, config }) => ({ summary, strategy_config: config })),
  }),
});
