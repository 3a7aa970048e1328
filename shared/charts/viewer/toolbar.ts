import type { Figure } from '../src/figure.ts';
import { zoneName } from '../src/model/time-ticks.ts';
import { formatCount } from '../src/numbers.ts';
import { button, h } from './dom.ts';
import { type Controls, KEY_HELP, ZOOM_STEP } from './gestures.ts';

function markKey({ trades = [] }: Figure): HTMLElement[] {
  const entry = (mark: string, tone: string, label: string) =>
    h('span', {}, h('b', { class: tone }, mark), ` ${label}`);
  const has = (side: string) => trades.some((trade) => trade.side === side);
  return [
    ...(has('long') ? [entry('▲', 'ink', 'Long entry')] : []),
    ...(has('short') ? [entry('▼', 'ink', 'Short entry')] : []),
    ...(trades.length > 0 ? [entry('●', 'up', 'Winning exit'), entry('●', 'down', 'Losing exit')] : []),
  ];
}

/** The time chart's buttons, and the words above and below it. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly footer: HTMLElement;
  readonly #symbols: HTMLSelectElement;
  readonly #log: HTMLButtonElement;
  readonly #range = h('span', { class: 'range' });
  readonly #moment = h('span', { class: 'moment' });
  readonly #joined = h('span');
  readonly #spoken = h('span', { class: 'spoken', role: 'status' });

  constructor(figure: Figure, controls: Controls, onSymbol: (place: number) => void) {
    const { prices = [], zoneMs = 0 } = figure;
    this.#symbols = h('select', { 'aria-label': 'Symbol' }, ...prices.map(({ symbol }) => h('option', {}, symbol)));
    this.#symbols.addEventListener('change', () => onSymbol(this.#symbols.selectedIndex));
    this.#log = button('Log', { title: 'Log scale (L)' }, () => controls.toggleLog());
    const buttons = [
      button('−', { 'aria-label': 'Zoom out', title: 'Zoom out (−)' }, () => controls.zoom(ZOOM_STEP)),
      button('+', { 'aria-label': 'Zoom in', title: 'Zoom in (+)' }, () => controls.zoom(1 / ZOOM_STEP)),
      button('All', { title: 'Show everything (0)' }, () => controls.reset()),
      this.#log,
    ];
    this.element = h(
      'div',
      { class: 'toolbar' },
      h('span', { class: 'times' }, this.#moment, this.#range, ` ${zoneName(zoneMs)}`),
      h('div', { class: 'buttons' }, prices.length > 1 && this.#symbols, ...buttons),
    );
    const help = h('span', { class: 'help', title: KEY_HELP }, 'Drag to pan · scroll or pinch to zoom · ← → + − 0 L');
    this.footer = h('div', { class: 'chart-footer' }, ...markKey(figure), this.#joined, help, this.#spoken);
  }

  showSymbol(place: number): void {
    this.#symbols.selectedIndex = place;
  }

  showLog(isLog: boolean, isPossible: boolean): void {
    this.#log.setAttribute('aria-pressed', String(isLog && isPossible));
    this.#log.disabled = !isPossible;
  }

  /** The cursor's moment, where there is one, stands in place of the range. */
  showTimes(range: string, moment: string): void {
    this.#range.textContent = range;
    this.#range.hidden = moment !== '';
    this.#moment.textContent = moment;
  }

  showJoined(bars: number): void {
    this.#joined.textContent = bars > 1 ? `Each candle joins ${formatCount(bars)} bars` : '';
  }

  /** Tells a screen reader the values at the cursor. */
  announce(readings: string[]): void {
    this.#spoken.textContent = [this.#moment.textContent, ...readings].join('. ');
  }
}
