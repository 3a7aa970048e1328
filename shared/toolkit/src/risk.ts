/** In rising order. `read` looks something up; `execute` runs a backtest, sweep or strategy. */
export const RISKS = ['read', 'execute'] as const;
export type Risk = (typeof RISKS)[number];

const RISK_META_KEY = 'dev.marketglass/risk';

export function isWithin(risk: Risk, maxRisk: Risk): boolean {
  return RISKS.indexOf(risk) <= RISKS.indexOf(maxRisk);
}

/** The standard hints and our own label, all from the one risk class. */
export function riskLabels(risk: Risk, reachesVenue: boolean) {
  return {
    annotations: { readOnlyHint: risk === 'read', destructiveHint: false, openWorldHint: reachesVenue },
    _meta: { [RISK_META_KEY]: risk },
  };
}
