import type { BrokerSettings } from '@marketglass/pine/broker/settings';
import type { Script } from '@marketglass/pine/script';
import { largeFractionWarnings } from '../rules/settings.ts';
import { defaultFeeOf } from '../simulation/fees.ts';
import type { Market } from '../simulation/study.ts';
import type { Description } from '../strategy/strategy.ts';
import { shorten } from './plots.ts';
import type { Overrides } from './source.ts';

const MAX_NAME_LENGTH = 200;
const INSIDE_A_BAR = 'Inside a bar, the price is taken to go from the open to the nearer extreme first.';

/** The fee that the return after costs adds, for a script that charges none. */
export const missingFeeOf = ({ commissionValue }: BrokerSettings, { fees }: Overrides, market: Market) =>
  fees === undefined && commissionValue === 0 ? defaultFeeOf(market) : 0;

function directionOf({ builtinsUsed }: Script): Description['direction'] {
  const isLong = builtinsUsed.has('strategy.long');
  if (isLong === builtinsUsed.has('strategy.short')) return 'both';
  return isLong ? 'long' : 'short';
}

function feeBasis({ commissionType, commissionValue }: BrokerSettings, { fees }: Overrides): string {
  if (fees !== undefined) return 'given';
  if (commissionValue === 0) return 'the script sets no commission, so TradingView charges none';
  if (commissionType === 'percent') return "the script's commission";
  return `the script's commission of ${commissionValue} for each ${commissionType === 'cash_per_order' ? 'order' : 'contract'}`;
}

function afterCostsNote(fee: number, { chargesFunding }: Overrides, { funding, tariff }: Market): string {
  const costs = [
    ...(fee > 0 ? [tariff?.name ?? `a fee of ${fee} a side`] : []),
    ...(funding.length > 0 && !chargesFunding ? ['funding'] : []),
  ];
  if (costs.length === 0) return 'return_after_costs_pct equals total_return_pct, as no other cost is known.';
  return `return_after_costs_pct is the same trades after ${costs.join(' and ')}, which the other figures leave out.`;
}

/** `settings` are the script's, with the overrides laid over them. */
export function describeScript(
  script: Script,
  settings: BrokerSettings,
  overrides: Overrides,
  market: Market,
  warmUpBars: number,
): Description {
  const { commissionType, commissionValue, slippageFraction, slippageTicks, processOrdersOnClose } = settings;
  const { tickSize = null, lotSize = 0, timezone = null } = market.terms ?? {};
  const when = processOrdersOnClose ? 'at the close that placed it' : "at the next bar's open";
  const isCash = commissionValue > 0 && commissionType !== 'percent';
  const fees = overrides.fees ?? (isCash ? 0 : commissionValue / 100);
  return {
    name: shorten(script.title, MAX_NAME_LENGTH),
    direction: directionOf(script),
    fillRule: `As on TradingView: a market order is filled ${when}. ${INSIDE_A_BAR}`,
    fees,
    slippage: slippageFraction,
    modelsMargin: true,
    assumptions: {
      fill: processOrdersOnClose ? 'close' : 'next_open',
      fees: isCash ? null : fees,
      fees_basis: feeBasis(settings, overrides),
      slippage_ticks: slippageTicks,
      quantities: lotSize > 0 ? `multiples of ${lotSize}` : 'fractional',
      tick_size: tickSize,
      lot_size: lotSize,
      timezone,
      warm_up_bars: warmUpBars,
      ...(market.isFetched && {
        after_costs: afterCostsNote(missingFeeOf(settings, overrides, market), overrides, market),
      }),
    },
    warnings: (['fees', 'slippage'] as const).flatMap((name) => largeFractionWarnings(name, overrides[name] ?? 0)),
  };
}
