import type { compileFormulas, Formula, FormulaValue } from '@marketglass/backtest/pine/formulas';
import type { Market, Terms } from '@marketglass/backtest/simulation/study';
import { CodedError } from '@marketglass/core/errors';
import { guardFor } from './guard.ts';

/** A screen runs one script on hundreds of markets. Keeping it spares the compiler, and keeps its code optimized. */
let latest: { key: string; compiled: ReturnType<typeof compileFormulas> } | undefined;

/** A fault on one market, such as a length that is na there, must not fail the others. A limit stops the whole batch. */
function valuesOrFault(run: () => FormulaValue[]) {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof CodedError) || error.code === 'limit_exceeded') throw error;
    return { code: error.code, message: error.message };
  }
}

/** The routines of a screen. Each run of its script may take `seconds`. */
export function formulaRoutines(seconds: number) {
  async function compiled(formulas: Formula[]) {
    const key = JSON.stringify(formulas);
    if (latest?.key !== key) {
      const { compileFormulas: compile } = await import('@marketglass/backtest/pine/formulas');
      latest = { key, compiled: compile(formulas, guardFor(seconds)) };
    }
    return latest.compiled;
  }
  return {
    formulaNeeds: async (formulas: Formula[], barMs: number) => (await compiled(formulas)).needs(barMs),
    formulaFeeds: async (formulas: Formula[], terms: Terms, barMs: number) =>
      (await compiled(formulas)).feeds(terms, barMs),
    async runFormulas(formulas: Formula[], markets: Market[], barMs: number) {
      const { run } = await compiled(formulas);
      return markets.map((market) => valuesOrFault(() => run(market, barMs)));
    },
  };
}
