import { type Figure, type Stat, titleOf } from '../src/figure.ts';
import { statLabel } from '../src/model/run.ts';
import { formatStat, toneOf } from '../src/numbers.ts';
import { barPart } from './bars.ts';
import { calendarPart } from './calendar.ts';
import { button, type Child, h, type Part } from './dom.ts';
import { heatPart } from './heat-map.ts';
import { tablePart, tradeList } from './lists.ts';
import { applyTheme, currentTheme, type Theme } from './theme.ts';
import { TimeChart } from './time-chart.ts';

const OPEN_NOTES = 2;

function heading(figure: Figure, switchTheme: () => void): HTMLElement {
  const { title, subtitle, isSimulated } = figure;
  const badge = isSimulated && h('span', { class: 'badge' }, 'Simulated data');
  return h(
    'header',
    {},
    h('div', {}, h('h1', {}, title), h('p', {}, badge, subtitle)),
    button(
      h('i'),
      { class: 'theme', 'aria-label': 'Switch between light and dark', title: 'Light or dark' },
      switchTheme,
    ),
  );
}

function statList(stats: readonly Stat[]): HTMLElement {
  const entries = stats.map((stat) => {
    const figure = formatStat(stat);
    const tone = stat.isChange ? toneOf(figure) : undefined;
    return h('div', {}, h('dt', {}, statLabel(stat)), h('dd', { class: tone }, figure));
  });
  return h('dl', { class: 'stats' }, ...entries);
}

function noteList(notes: readonly string[]): HTMLElement {
  const lines = notes.map((note) => h('p', {}, note));
  const folded = lines.length > OPEN_NOTES + 1 ? lines.splice(OPEN_NOTES) : [];
  const more = folded.length > 0 && h('details', {}, h('summary', {}, `${folded.length} more notes`), ...folded);
  return h('aside', { class: 'notes', 'aria-label': 'Notes' }, ...lines, more);
}

function partsOf(given: Figure): Part[] {
  const figure = { ...given, prices: given.prices?.filter(({ time }) => time.length > 0) };
  const { prices = [], equity, lines = [], trades = [], months = [], heatMap, bars = [], tables = [] } = figure;
  const series = [...prices, equity, ...lines.flatMap((panel) => panel.series)];
  const chart = series.some((one) => one?.time.length) ? new TimeChart(figure) : undefined;
  const list = trades.length > 0 && tradeList(figure, trades, chart?.showTrade.bind(chart));
  return [
    chart,
    // Trades stand beside the chart that they steer, or else after the pictures.
    chart && list,
    months.length > 0 && calendarPart(figure, chart?.showPeriod.bind(chart)),
    heatMap && heatPart(heatMap),
    ...bars.map(barPart),
    !chart && list,
    ...tables.filter(({ rows }) => rows.length > 0).map((table) => tablePart(table, figure)),
  ].filter((part) => typeof part === 'object');
}

/** The document's one figure. It is drawn again whenever the theme or its width changes. */
export class Page {
  readonly #main = document.querySelector('main') ?? document.body;
  #parts: Part[] = [];
  #width = 0;

  constructor() {
    const darkness = matchMedia('(prefers-color-scheme: dark)');
    const followSystem = () => this.setTheme(darkness.matches ? 'dark' : 'light');
    darkness.addEventListener('change', followSystem);
    followSystem();
    // Drawing changes the page's height, which an observer may not do from within its own callback.
    const onResize = () => this.#main.clientWidth !== this.#width && this.#draw();
    new ResizeObserver(() => requestAnimationFrame(onResize)).observe(this.#main);
  }

  setTheme(theme: Theme): void {
    applyTheme(theme);
    this.#draw();
  }

  showFigure(figure: Figure): void {
    const { stats = [], notes = [] } = figure;
    const parts = partsOf(figure);
    document.title = titleOf(figure);
    this.show(
      heading(figure, () => this.setTheme(currentTheme() === 'dark' ? 'light' : 'dark')),
      stats.length > 0 && statList(stats),
      notes.length > 0 && noteList(notes),
      ...(parts.length > 0 ? parts.map(({ element }) => element) : [h('p', { class: 'remark' }, 'No data to draw')]),
    );
    this.#parts = parts;
    this.#draw();
  }

  /** Replaces whatever is shown. */
  show(...content: Child[]): void {
    for (const part of this.#parts.splice(0)) part.destroy?.();
    this.#main.replaceChildren(...content.filter((child) => child !== false && child !== undefined));
  }

  #draw(): void {
    this.#width = this.#main.clientWidth;
    // A client may keep the page hidden at first.
    if (this.#width > 0) for (const part of this.#parts) part.draw?.();
  }
}
