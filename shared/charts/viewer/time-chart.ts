import type uPlot from 'uplot';
import type { Figure, Trade } from '../src/figure.ts';
import { isTradeOf } from '../src/model/run.ts';
import { spanOf } from '../src/model/span.ts';
import { timeTicks } from '../src/model/time-ticks.ts';
import { lastAtOrBefore, timelineOf } from '../src/model/timeline.ts';
import { canBeLog, needsLog } from '../src/model/value-ticks.ts';
import type { Extent } from '../src/numbers.ts';
import { clamp, h, type Part } from './dom.ts';
import { type Controls, KEY_HELP, listen } from './gestures.ts';
import { createPlot, type Pane, readingElements } from './pane.ts';
import { panesOfScene, placer, type Scene } from './panes.ts';
import { timeFormat } from './times.ts';
import { Toolbar } from './toolbar.ts';
import { drawHolding } from './trade-marks.ts';

const MIN_POINTS_IN_VIEW = 5;
/** A trade is shown among at least this many candles or points. */
const MIN_POINTS_AROUND_TRADE = 60;
const PIXELS_A_TICK = 110;
const STEPS_ACROSS = 100;
const OFF_PLOT = -10;

interface DrawnPane {
  pane: Pane;
  plot: uPlot;
  legend: HTMLElement;
}

/** Every pane that has a time axis, with one view and one cursor for them all. */
export class TimeChart implements Part, Controls {
  readonly element: HTMLElement;
  readonly #figure: Figure;
  readonly #toolbar: Toolbar;
  readonly #area = h('div', { class: 'panes', tabindex: 0, role: 'application', 'aria-label': `Chart. ${KEY_HELP}` });
  #scene!: Scene;
  /** The positions that the cursor can rest on. */
  #stops!: Float64Array;
  #writeTime!: (time: number) => string;
  #span!: Extent;
  #view!: Extent;
  #drawn: DrawnPane[] = [];
  #isLog: boolean | undefined;
  #cursor: number | undefined;
  #selected: Trade | undefined;

  constructor(figure: Figure) {
    this.#figure = figure;
    this.#toolbar = new Toolbar(figure, this, (place) => this.#changeSymbol(place));
    this.element = h('section', { class: 'chart' }, this.#toolbar.element, this.#area, this.#toolbar.footer);
    this.#chooseSymbol(0);
    listen(this.#area, this);
  }

  draw(): void {
    this.destroy();
    const panes = panesOfScene(this.#scene);
    const logExtents = panes.flatMap(({ logExtent }) => (logExtent && canBeLog(logExtent) ? [logExtent] : []));
    this.#isLog ??= this.#figure.lines?.length ? false : logExtents.some(needsLog);
    this.#toolbar.showLog(this.#isLog, logExtents.length > 0);
    const width = this.#area.clientWidth;
    const tickCount = Math.max(4, Math.floor(width / PIXELS_A_TICK));
    const ticks = () => timeTicks(this.#scene.timeline, this.#view, tickCount, this.#figure.zoneMs);
    const setup = { width, isLog: this.#isLog, view: () => this.#view, ticks };
    const drawn = panes.map((pane, at) => {
      const legend = h('span', { class: 'readings' });
      const element = h('div', { class: 'pane' }, h('div', { class: 'legend' }, h('h2', {}, pane.title), legend));
      const drawUnder = (plot: uPlot) => {
        if (this.#selected) drawHolding(plot, this.#selected, this.#holding(this.#selected));
        pane.drawUnder?.(plot);
      };
      const plot = createPlot({ ...pane, drawUnder }, { ...setup, isLast: at === panes.length - 1 }, element);
      return { pane, plot, legend, element };
    });
    this.#area.replaceChildren(...drawn.map(({ element }) => element));
    this.#drawn = drawn;
    this.#showReadings();
  }

  destroy(): void {
    for (const { plot } of this.#drawn.splice(0)) plot.destroy();
  }

  /** Zooms to a trade, on its own symbol's prices. */
  showTrade(trade: Trade): void {
    this.#selected = trade;
    const place = this.#figure.prices?.findIndex((prices) => isTradeOf(prices, trade)) ?? -1;
    if (place >= 0 && this.#figure.prices?.[place] !== this.#scene.prices) this.#changeSymbol(place);
    const [from, to] = this.#holding(trade);
    const room = Math.max((to - from) * 0.4, (MIN_POINTS_AROUND_TRADE * this.#spacing() - (to - from)) / 2);
    this.#reveal([from - room, to + room]);
  }

  showPeriod(start: number, end: number): void {
    this.#reveal([this.#scene.timeline.positionOf(start), this.#scene.timeline.positionOf(end)]);
  }

  zoom(factor: number, around?: number): boolean {
    const [from, to] = this.#view;
    const share = clamp(around ?? (this.#cursor === undefined ? 0.5 : (this.#cursor - from) / (to - from)), 0, 1);
    const width = this.#allowedWidth((to - from) * factor);
    const start = from + (to - from - width) * share;
    this.#setView([start, start + width]);
    return factor < 1 || to - from < this.#allowedWidth(Infinity) * (1 - 1e-9);
  }

  pan(distance: number): void {
    const [from, to] = this.#view;
    this.#setView([from + distance * (to - from), to + distance * (to - from)]);
  }

  readonly reset = () => this.#setView(this.#span);

  readonly toggleLog = () => {
    this.#isLog = !this.#isLog;
    this.draw();
  };

  step(steps: number): void {
    const [from, to] = this.#view;
    const stride = Math.max(1, Math.round((to - from) / this.#spacing() / STEPS_ACROSS));
    const stop = lastAtOrBefore(this.#stops, clamp(this.#cursor ?? to, from, to)) + steps * stride;
    const cursor = this.#stops[clamp(stop, 0, this.#stops.length - 1)] ?? from;
    const overrun = cursor - clamp(cursor, from, to);
    if (overrun !== 0) this.pan(overrun / (to - from) + steps / STEPS_ACROSS);
    this.#cursor = cursor;
    this.#showReadings();
    this.#toolbar.announce(
      this.#drawn.flatMap(({ pane }) => [
        pane.title,
        ...pane.read(cursor).map(({ label, value }) => `${label} ${value}`),
      ]),
    );
  }

  point(event: PointerEvent | undefined): void {
    const [from, to] = this.#view;
    this.#cursor = event && this.#nearestStop(from + clamp(this.shareAt(event.clientX), 0, 1) * (to - from));
    this.#showReadings(event?.clientY);
  }

  shareAt(clientX: number): number {
    const { left = 0, width = 1 } = this.#drawn[0]?.plot.over.getBoundingClientRect() ?? {};
    return (clientX - left) / width;
  }

  #chooseSymbol(place: number): void {
    const figure = this.#figure;
    const prices = figure.prices?.[place];
    const timeline = timelineOf(prices?.time);
    const positionsOf = placer(timeline);
    const onJoined = (bars: number) => this.#toolbar.showJoined(bars);
    this.#scene = { figure, prices, timeline, positionsOf, onJoined, selected: () => this.#selected };
    const others = [figure.equity, ...(figure.lines ?? []).flatMap(({ series }) => series)].map(
      (one) => one?.time ?? [],
    );
    const time = prices?.time ?? [...new Set(others.flatMap((own) => Array.from(own)))].sort((a, b) => a - b);
    this.#stops = positionsOf(time);
    this.#writeTime = timeFormat(time, figure.zoneMs);
    this.#span = spanOf(figure, prices, timeline);
    this.#view = this.#span;
    this.#cursor = undefined;
    this.#toolbar.showSymbol(place);
  }

  /** Keeps the same dates in view. */
  #changeSymbol(place: number): void {
    const [start = 0, end = 0] = this.#view.map(this.#scene.timeline.timeAt);
    const showedAll = this.#view[1] - this.#view[0] >= this.#allowedWidth(Infinity);
    this.#chooseSymbol(place);
    this.draw();
    if (!showedAll) this.#setView([this.#scene.timeline.positionOf(start), this.#scene.timeline.positionOf(end)]);
  }

  #holding({ entryTime, exitTime }: Trade): Extent {
    const { positionOf, hasCandles } = this.#scene.timeline;
    const from = positionOf(entryTime);
    const to = exitTime === null ? this.#span[1] : positionOf(exitTime);
    return hasCandles ? [Math.floor(from) - 0.5, Math.floor(to) + 0.5] : [from, to];
  }

  /** The mean distance between two points. */
  #spacing(): number {
    return this.#scene.timeline.hasCandles ? 1 : (this.#span[1] - this.#span[0]) / Math.max(1, this.#stops.length);
  }

  #allowedWidth(width: number): number {
    return Math.min(this.#span[1] - this.#span[0], Math.max(MIN_POINTS_IN_VIEW * this.#spacing(), width));
  }

  #nearestStop(position: number): number {
    const stop = lastAtOrBefore(this.#stops, position);
    const before = this.#stops[stop] ?? -Infinity;
    const after = this.#stops[stop + 1] ?? Infinity;
    return position - before <= after - position ? before : after;
  }

  #reveal(view: Extent): void {
    this.#cursor = undefined;
    this.#setView(view);
    this.#drawn[0]?.plot.root.parentElement?.scrollIntoView({ block: 'nearest' });
  }

  #setView([from, to]: Extent): void {
    const width = this.#allowedWidth(to - from);
    const start = clamp((from + to - width) / 2, this.#span[0], this.#span[1] - width);
    this.#view = [start, start + width];
    for (const { plot } of this.#drawn) plot.setScale('x', { min: start, max: start + width });
    this.#showReadings();
  }

  /** Shows the values at the cursor, or the last in view. `clientY` is where the pointer is. */
  #showReadings(clientY?: number): void {
    const [from, to] = this.#view;
    const cursor = this.#cursor;
    for (const { pane, plot, legend } of this.#drawn) {
      legend.replaceChildren(...readingElements(pane.read(cursor ?? to)));
      if (cursor === undefined && plot.cursor.left === OFF_PLOT) continue;
      const { top, width, height } = plot.over.getBoundingClientRect();
      const y = (clientY ?? -Infinity) - top;
      const left = cursor === undefined ? OFF_PLOT : ((cursor - from) / (to - from)) * width;
      plot.setCursor({ left, top: y >= 0 && y <= height ? y : OFF_PLOT });
    }
    const timeOf = (position: number) => this.#writeTime(this.#scene.timeline.timeAt(position));
    const [first = 0, last = 0] = this.#scene.timeline.hasCandles ? [Math.ceil(from), Math.floor(to)] : this.#view;
    this.#toolbar.showTimes(`${timeOf(first)} to ${timeOf(last)}`, cursor === undefined ? '' : timeOf(cursor));
  }
}
