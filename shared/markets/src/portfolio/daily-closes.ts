import { CodedError } from '@marketglass/core/errors';
import { DAY } from '@marketglass/core/time';
import { timeframeOf } from '@marketglass/core/timeframe';
import type { Market } from '../model/market.ts';
import { Conversions, type PriceMarket } from './conversions.ts';
import type { Inquiry } from './inquiry.ts';
import type { Member } from './members.ts';

/** How many conversions are tried for one asset before its remaining days are left without a price. */
const MAX_TRIES = 4;
/** So many days are fetched at least, so that accounts whose entries start on different days share one request. */
const MIN_FETCH_MS = 90 * DAY;

/** What assets were worth at the end of each UTC day, in one currency. Today's close is the latest price. */
export class DailyCloses {
  readonly conversions: Conversions;
  readonly #inquiry: Inquiry;
  readonly #span: { start: number; end: number };
  readonly #closes = new Map<Market, { start: number; closes: Promise<Map<number, number>> }>();

  /** `span` holds every day that will be asked for. */
  constructor(currency: string, inquiry: Inquiry, span: { start: number; end: number }) {
    this.conversions = new Conversions(currency);
    this.#inquiry = inquiry;
    this.#span = span;
  }

  /** The value of one unit on each of the days that has a close. A market that lacks some gives way to the next best. */
  async rates(asset: string, owner: Member, days: readonly number[]): Promise<Map<number, number>> {
    const rates = new Map<number, number>();
    const lacking = new Set<Market>();
    for (let tries = 0; tries < MAX_TRIES && rates.size < days.length; tries++) {
      const steps = this.conversions.find(asset, owner, ({ listed }) => !lacking.has(listed));
      if (!steps) break;
      const markets = steps.flatMap(({ market }) => market ?? []);
      const closes = new Map(
        await Promise.all(
          markets.map(async (market) => [market.listed, await this.#closesOf(market, Math.min(...days))] as const),
        ),
      );
      for (const day of days.filter((wanted) => !rates.has(wanted))) {
        const without = markets.filter(({ listed }) => !closes.get(listed)?.has(day));
        for (const { listed } of without) lacking.add(listed);
        const closeOf = ({ listed }: PriceMarket) => closes.get(listed)?.get(day) ?? Number.NaN;
        if (without.length === 0) rates.set(day, this.conversions.rateOf(steps, owner, closeOf));
      }
    }
    return rates;
  }

  #closesOf(market: PriceMarket, firstDay: number): Promise<Map<number, number>> {
    const known = this.#closes.get(market.listed);
    if (known && known.start <= firstDay) return known.closes;
    const start = Math.max(this.#span.start, Math.min(firstDay, this.#span.end - MIN_FETCH_MS));
    const closes = this.#fetch(market, start);
    this.#closes.set(market.listed, { start, closes });
    return closes;
  }

  async #fetch({ source, listed }: PriceMarket, start: number): Promise<Map<number, number>> {
    const series = await this.#inquiry.attempt(async () => {
      const { candles } = source.open();
      const market = await candles.findMarket(listed.symbol, listed.market === 'spot' ? 'spot' : 'futures');
      return candles.candles(market, { timeframe: timeframeOf(DAY), start, end: this.#span.end });
    }, 'prices');
    if (series instanceof CodedError || !series.complete) this.conversions.noteUnread([listed]);
    if (series instanceof CodedError) {
      const cause = `(${series.code}): ${series.message}`;
      this.#inquiry.warn(source.name, `The daily prices of ${listed.symbol} could not be read ${cause}`);
      return new Map();
    }
    if (!series.complete) this.#inquiry.warn(source.name, `Some daily prices of ${listed.symbol} are missing.`);
    const bars = series.forming ? [...series.candles, series.forming] : series.candles;
    return new Map(bars.filter(([, , , , close]) => close > 0).map(([day, , , , close]) => [day, close]));
  }
}
