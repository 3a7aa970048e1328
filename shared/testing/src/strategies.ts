/** One condition of a `strategy_config`. */
export const when = (indicator: string, operator: string, value: unknown, direction?: string) => ({
  indicator,
  operator,
  value,
  direction,
});

/** Enters when a fast average crosses above a slow one, and exits when it crosses back. */
export const crossOf = (name: string, fast: number, slow: number) => ({
  indicators: [
    { name, key: 'fast', params: { period: fast } },
    { name, key: 'slow', params: { period: slow } },
  ],
  entry_conditions: [when('fast', 'cross_above', 'slow')],
  exit_conditions: [when('fast', 'cross_below', 'slow')],
});
