import { firstWarnings } from '@marketglass/core/warnings';
import type { AccountHoldings, HeldPosition } from '@marketglass/markets/portfolio/holdings';
import { liquidationDistancePct } from '@marketglass/markets/risk';
import type { Row } from '@marketglass/toolkit/table';
import { annualizedPct } from '../funding.ts';
import { positionLayout } from '../positions.ts';
import { ownedRow } from './across-accounts.ts';

const NEAR_LIQUIDATION_PCT = 10;
/** About three times the usual rate of 0.01% each eight hours. */
const COSTLY_FUNDING_PCT = 30;
const MAX_ALERTS = 20;

interface RankedPosition extends HeldPosition {
  account: string;
  liquidationDistancePct: number | null;
}

/** Every account's positions, nearest to liquidation first. */
export function rankPositions(accounts: AccountHoldings[]): RankedPosition[] {
  const distanceOf = (ranked: RankedPosition) => ranked.liquidationDistancePct ?? Number.MAX_VALUE;
  return accounts
    .flatMap(({ member, positions = [] }) =>
      positions.map((held) => ({
        ...held,
        account: member.name,
        liquidationDistancePct: liquidationDistancePct(held.position),
      })),
    )
    .sort((a, b) => distanceOf(a) - distanceOf(b));
}

/** Leaves out the venues' own columns, which would be empty on most rows. */
export function positionRow(ranked: RankedPosition): Row {
  const { account, position, listed } = ranked;
  const row = positionLayout.toRow({ ...position, extra: undefined });
  return ownedRow(account, { ...row, liquidation_distance_pct: ranked.liquidationDistancePct }, listed);
}

const nameOf = ({ account, position }: RankedPosition) => `The ${position.symbol} ${position.side} on ${account}`;

function liquidationAlert(ranked: RankedPosition): string[] {
  const distance = ranked.liquidationDistancePct;
  if (distance === null || distance >= NEAR_LIQUIDATION_PCT) return [];
  return [`${nameOf(ranked)} is ${distance > 0 ? `${distance}% from` : 'at or past'} its liquidation price.`];
}

function fundingAlert(ranked: RankedPosition): string[] {
  const { funding, position } = ranked;
  const paidPct = ((funding && annualizedPct(funding)) ?? 0) * (position.side === 'short' ? -1 : 1);
  return paidPct >= COSTLY_FUNDING_PCT ? [`${nameOf(ranked)} pays funding at ${Math.round(paidPct)}% a year.`] : [];
}

/** The most urgent kind of alert comes first. */
export function alertsOf(positions: RankedPosition[]): string[] {
  const alerts = [liquidationAlert, fundingAlert].flatMap((alertFor) => positions.flatMap(alertFor));
  return firstWarnings(alerts, MAX_ALERTS, 'positions');
}
