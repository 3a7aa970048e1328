import type { Candle } from '@marketglass/core/bars';
import { isoTime } from '@marketglass/core/time';
import type { CandleFeed, CandleRoute } from './feed.ts';
import type { Grid } from './grid.ts';

/** This many requests keep the throttle busy over a slow link, and still leave other calls their turn. */
const PARALLEL_PAGES = 6;

/** One request: the open times that it should bring, oldest first, and the routes to try. */
export interface Page {
  opens: number[];
  routes: CandleRoute[];
}

const countVolumes = (bar: Candle) => Number(!Number.isNaN(bar[5])) + Number(bar[6] !== undefined);

/** The bars that lack a volume which others in the reply have. Some markets have none at all. */
function lackingVolume(bars: Candle[]): Candle[] {
  const most = bars.reduce((count, bar) => Math.max(count, countVolumes(bar)), 0);
  return bars.filter((bar) => countVolumes(bar) < most);
}

/** Fetches the bars at given open times. It goes by time, never by the length of a reply or a venue's edge rules. */
export class Download {
  readonly candles = new Map<number, Candle>();
  /** Open times for which no route had a bar. */
  readonly absent: number[] = [];
  /** Open times of pages that drew a warning, which caching their bars would lose, or whose reply is in doubt or has blanks. */
  readonly uncacheable = new Set<number>();
  readonly warnings = new Map<'off_grid' | 'conflict', string>();
  asOf: number | undefined;
  readonly #feed: CandleFeed;
  readonly #grid: Grid;
  readonly #now: number;

  constructor(feed: CandleFeed, grid: Grid, now: number) {
    this.#feed = feed;
    this.#grid = grid;
    this.#now = now;
  }

  /** The fewest pages that cover `opens`, newest first. */
  plan(opens: number[], routes = this.#feed.routes(this.#grid.timeframe.ms)): Page[] {
    const pages: Page[] = [];
    for (let end = opens.length; end > 0; ) {
      const newest = opens[end - 1] ?? 0;
      const reaching = routes.filter((route) => newest >= this.#oldestOn(route));
      const [route] = reaching;
      if (!route) break;
      const oldest = Math.max(this.#grid.floor(newest, 1 - route.pageBars), this.#oldestOn(route));
      let start = end - 1;
      while ((opens[start - 1] ?? -Infinity) >= oldest) start--;
      pages.push({ opens: opens.slice(start, end), routes: reaching });
      end = start;
    }
    return pages;
  }

  async run(pages: Page[], onPage: (bars: number) => void): Promise<void> {
    const queue = [...pages];
    const work = async () => {
      for (let page = queue.shift(); page; page = queue.shift()) {
        await this.#loadPage(page);
        onPage(page.opens.length);
      }
    };
    try {
      await Promise.all(Array.from({ length: PARALLEL_PAGES }, work));
    } finally {
      queue.length = 0;
    }
  }

  /** A bar missing between two others does not exist. Bars missing at either end of a reply are asked for again. */
  async #loadPage({ opens, routes }: Page): Promise<void> {
    await this.#fetch({ opens, routes });
    const closed = opens.filter((open) => open < this.#grid.firstUnclosed(this.#now));
    const isLoaded = (open: number) => this.candles.has(open);
    const first = closed.findIndex(isLoaded);
    const last = closed.findLastIndex(isLoaded);
    const ends = first < 0 ? [closed] : [closed.slice(0, first), closed.slice(last + 1)];
    if (first >= 0) this.absent.push(...closed.slice(first, last).filter((open) => !isLoaded(open)));
    if (first < 0 && routes.length === 1) {
      this.absent.push(...closed);
      return;
    }
    const others = routes.length > 1 ? routes.slice(1) : routes;
    for (const page of ends.flatMap((missing) => this.plan(missing, others))) await this.#loadPage(page);
  }

  async #fetch({ opens, routes: [route] }: Page): Promise<void> {
    const start = opens[0] ?? 0;
    const end = this.#grid.floor(opens.at(-1) ?? 0, 1);
    const bars = (end - start) / this.#grid.timeframe.ms;
    const answer = await route?.fetch({ start, end, bars, isLive: end > this.#now });
    if (!answer) return;
    this.asOf = Math.min(this.asOf ?? Infinity, answer.asOf);
    const rows = answer.data.filter(([time]) => time >= start && time < end);
    // A reply with only other times' bars may be the answer to another request, and is no proof that these have none.
    const isElsewhere = rows.length === 0 && answer.data.length > 0;
    if (!this.#addRows(rows) || isElsewhere) for (const open of opens) this.uncacheable.add(open);
    for (const [open] of lackingVolume(answer.data)) this.uncacheable.add(open);
  }

  /** Returns false if the rows drew a warning. */
  #addRows(rows: Candle[]): boolean {
    const { venue } = this.#feed;
    const page = new Map<number, Candle>();
    const conflicting = new Set<number>();
    let isValid = true;
    for (const row of rows) {
      const [time] = row;
      const duplicate = page.get(time);
      if (this.#grid.floor(time) !== time) {
        const problem = `${venue} sent bars that open between ${this.#grid.timeframe.name} boundaries`;
        this.warnings.set('off_grid', `${problem}, such as ${isoTime(time)}. They are left out.`);
        isValid = false;
        continue;
      }
      if (duplicate && String(duplicate) !== String(row)) {
        this.warnings.set('conflict', `${venue} sent two different bars for ${isoTime(time)}. Neither is used.`);
        conflicting.add(time);
        isValid = false;
      }
      page.set(time, row);
    }
    for (const [time, row] of page) if (!conflicting.has(time)) this.candles.set(time, row);
    return isValid;
  }

  #oldestOn(route: CandleRoute): number {
    return this.#now - (route.reachMs ?? Infinity);
  }
}
