// A broker's dated charges as plain data, so that they can cross threads and a queue, and the sums made from them.
import { DAY, MINUTE } from './time.ts';

/** The fields that end in `Pct` are percents of the traded value. */
export interface Rates {
  buyTaxPct: number;
  sellTaxPct: number;
  exchangePct: number;
  regulatorPct: number;
  /** Paid on a purchase. */
  stampDutyPct: number;
  /** A sum for each order. */
  brokerage: number;
  /** Null where the brokerage has no cap. */
  maxBrokeragePct: number | null;
  /** A sum for each day on which held shares are sold. */
  depository: number;
}

interface TariffPeriod {
  from: number;
  /** For what is bought and sold on one day. */
  intraday: Rates;
  overnight: Rates;
}

export interface Tariff {
  /** What a result calls these charges. */
  name: string;
  /** The zone in which a trading day is counted, in minutes east of UTC. */
  zoneMinutes: number;
  /** The tax on brokerage and on the exchange's, the regulator's and the depository's fees. */
  serviceTaxPct: number;
  /** Newest first. The last also stands for any earlier date. */
  periods: TariffPeriod[];
}

/** One filled order, with its value split by whether the other side of the trade was on the same day. */
export interface ChargedOrder {
  time: number;
  isBuy: boolean;
  intradayValue: number;
  overnightValue: number;
  /** Set where an earlier sale on that day has already paid the depository. */
  isDepositoryPaid?: boolean;
}

export interface Charges {
  brokerage: number;
  transactionTax: number;
  exchange: number;
  regulator: number;
  stampDuty: number;
  depository: number;
  serviceTax: number;
  total: number;
}

export const tradingDayOf = ({ zoneMinutes }: Tariff, time: number) => Math.floor((time + zoneMinutes * MINUTE) / DAY);

/** A product that is exactly a half in decimal may fall just short of it in floating point. */
const roundHalfUp = (amount: number) => Math.round(amount * (1 + 1e-14));

/** Taxes are rounded to a whole unit of the currency and fees to a hundredth, as on a contract note. */
export function chargesOf({ periods, serviceTaxPct }: Tariff, order: ChargedOrder): Charges {
  const { time, isBuy, intradayValue, overnightValue } = order;
  const { intraday, overnight } = periods.reduceRight((older, period) => (period.from <= time ? period : older));
  const isOvernight = overnightValue > 0;
  const { brokerage: flat, maxBrokeragePct, depository: dailyFee } = isOvernight ? overnight : intraday;

  // A value times a percent is a sum in hundredths, and everything below is counted in those.
  const shareOf = (rate: Exclude<keyof Rates, 'maxBrokeragePct'>) =>
    intradayValue * intraday[rate] + overnightValue * overnight[rate];
  const cap = maxBrokeragePct === null ? Infinity : (intradayValue + overnightValue) * maxBrokeragePct;
  const brokerage = roundHalfUp(Math.min(100 * flat, cap));
  const transactionTax = 100 * roundHalfUp(shareOf(isBuy ? 'buyTaxPct' : 'sellTaxPct') / 100);
  const stampDuty = isBuy ? 100 * roundHalfUp(shareOf('stampDutyPct') / 100) : 0;
  const exchange = roundHalfUp(shareOf('exchangePct'));
  const regulator = roundHalfUp(shareOf('regulatorPct'));
  const depository = isBuy || order.isDepositoryPaid ? 0 : 100 * dailyFee;
  const fees = brokerage + exchange + regulator + depository;
  const serviceTax = roundHalfUp((fees * serviceTaxPct) / 100);
  return {
    brokerage: brokerage / 100,
    transactionTax: transactionTax / 100,
    exchange: exchange / 100,
    regulator: regulator / 100,
    stampDuty: stampDuty / 100,
    depository: depository / 100,
    serviceTax: serviceTax / 100,
    total: (fees + serviceTax + transactionTax + stampDuty) / 100,
  };
}
