import uPlot from 'uplot';
import type { Bar, BarPanel } from '../src/figure.ts';
import { barColor, barFigure, barRange } from '../src/model/bars.ts';
import { evenBars } from '../src/model/calendar.ts';
import { withUnit } from '../src/model/run.ts';
import { padded } from '../src/model/value-ticks.ts';
import { type Extent, tickUnit } from '../src/numbers.ts';
import { axisStyle, valueAxis } from './axes.ts';
import { clamp, h, type Part, section } from './dom.ts';
import { CHARACTER_WIDTH, colors } from './theme.ts';

const HEIGHT = 260;
const MAX_COLUMN_WIDTH = 72;

function rows(panel: BarPanel, bars: readonly Bar[], [low, high]: Extent): Part {
  const percentOf = (value: number) => (100 * (value - low)) / (high - low) || 0;
  const lines = bars.map(({ label, value }) => {
    const [from = 0, to = 0] = [percentOf(0), percentOf(value ?? 0)].sort((a, b) => a - b);
    const style = `margin-left: ${from}%; width: ${to - from}%; background: var(--${barColor(panel, value ?? 0)})`;
    const cells = [
      h('td', { class: 'number' }, barFigure(panel, value)),
      h('td', { class: 'bar' }, value !== null && h('i', { style })),
    ];
    return h('tr', {}, h('th', { scope: 'row', class: 'name', title: label }, label), ...cells);
  });
  const table = h('table', { class: 'bars', 'aria-label': panel.title }, h('tbody', {}, ...lines));
  const element = section(withUnit(panel.title, panel.unit), false, h('div', { class: 'scroller' }, table));
  element.classList.add('narrow');
  return { element };
}

function columns(panel: BarPanel, bars: readonly Bar[], range: Extent): Part {
  const readout = h('span', { role: 'status' });
  const label = `${panel.title}. The left and right arrows read its bars`;
  const holder = h('div', { class: 'columns', tabindex: 0, role: 'application', 'aria-label': label });
  const places = bars.map((_, at) => at);
  const labelWidth = CHARACTER_WIDTH * bars.reduce((most, bar) => Math.max(most, bar.label.length), 0) + 16;
  const tones = ['main', 'up', 'down'] as const;
  const valuesOf = (tone: string) => bars.map(({ value }) => (barColor(panel, value ?? 0) === tone ? value : null));
  let plot: uPlot | undefined;

  function read({ cursor }: uPlot): void {
    const bar = bars[cursor.idx ?? -1];
    readout.textContent = bar ? `${bar.label}: ${barFigure(panel, bar.value)}` : '';
  }

  function draw(): void {
    plot?.destroy();
    const width = holder.clientWidth;
    const every = Math.ceil((labelWidth * bars.length) / (0.85 * width));
    const paths = uPlot.paths.bars?.({ size: [0.74, MAX_COLUMN_WIDTH, 1] });
    const labelAxis: uPlot.Axis = {
      ...axisStyle(),
      size: 26,
      grid: { show: false },
      splits: () => places.filter((at) => at % every === every >> 1),
      values: (_, splits) => splits.map((at) => bars[at]?.label ?? ''),
    };
    const options: uPlot.Options = {
      width,
      height: HEIGHT,
      padding: [8, 0, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: true, y: false } },
      scales: {
        x: {
          time: false,
          range: (_, from, to) => [Math.round(from) - 0.5, Math.min(bars.length - 1, Math.round(to)) + 0.5],
        },
        y: { range: () => padded(range) },
      },
      axes: [labelAxis, valueAxis(width, tickUnit(panel.unit))],
      series: [{}, ...tones.map((tone) => ({ paths, fill: colors[tone], width: 0, points: { show: false } }))],
      hooks: { setCursor: [read] },
    };
    plot = new uPlot(options, [places, ...tones.map(valuesOf)], holder);
  }

  holder.addEventListener('keydown', (event) => {
    const step = ['ArrowLeft', '', 'ArrowRight'].indexOf(event.key) - 1;
    if (!plot || Math.abs(step) !== 1) return;
    event.preventDefault();
    const place = clamp((plot.cursor.idx ?? -1) + step, 0, bars.length - 1);
    plot.setCursor({ left: plot.valToPos(place, 'x'), top: 0 });
  });
  return { element: section(withUnit(panel.title, panel.unit), readout, holder), draw, destroy: () => plot?.destroy() };
}

export function barPart(panel: BarPanel): Part {
  const bars = evenBars(panel);
  const range = barRange(bars);
  if (!range) return { element: section(withUnit(panel.title, panel.unit), 'No data to draw') };
  return (panel.by === 'name' ? rows : columns)(panel, bars, range);
}
