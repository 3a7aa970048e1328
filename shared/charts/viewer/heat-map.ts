import type { HeatMap } from '../src/figure.ts';
import { heatCaption, heatFormat, heatValue, shading } from '../src/model/heat.ts';
import { extentOf, formatNumber } from '../src/numbers.ts';
import { clamp, h, type Part, section } from './dom.ts';
import { CHARACTER_WIDTH, shadeStyle } from './theme.ts';

const MAX_HEIGHT = 480;
const MAX_ROW_HEIGHT = 48;
const KEY_STEPS = 9;
const LABEL_HEIGHT = 16;
const ARROWS: Record<string, [across: number, up: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const widest = (labels: string[]) => CHARACTER_WIDTH * Math.max(...labels.map((label) => label.length)) + 8;

/** One figure over two parameters. The pointer or the arrows read a cell. The first y value is at the bottom. */
export function heatPart(map: HeatMap): Part {
  const xLabels = map.x.values.map(String);
  const yLabels = map.y.values.map(String);
  const extent = extentOf(map.values) ?? [0, 0];
  const shade = shading(extent, { lowerIsBetter: map.lowerIsBetter, spansValues: true });
  const write = heatFormat(extent);
  const caption = heatCaption(map, map).replace(`${map.valueName}: `, '');
  const readout = h('span', { role: 'status' }, caption === map.valueName ? '' : caption);
  const label = `${map.valueName} by ${map.x.name} and ${map.y.name}. The arrows read its cells`;
  const grid = h('div', { class: 'heat-cells', tabindex: 0, role: 'application', 'aria-label': label });
  const xAxis = h('div', { class: 'heat-x' });
  const yAxis = h('div', { class: 'heat-y' });
  let current = map.best ?? { column: 0, row: 0 };

  function read(column: number, row: number): void {
    current = { column: clamp(column, 0, xLabels.length - 1), row: clamp(row, 0, yLabels.length - 1) };
    const value = heatValue(map, current.column, current.row);
    const figure = Number.isFinite(value) ? formatNumber(value, '', 4) : 'no result';
    readout.textContent = `${figure} at ${map.x.name} ${xLabels[current.column]}, ${map.y.name} ${yLabels[current.row]}`;
    grid.querySelector('.read')?.classList.remove('read');
    grid.children[(yLabels.length - 1 - current.row) * xLabels.length + current.column]?.classList.add('read');
  }

  function point({ clientX, clientY }: PointerEvent): void {
    const { left, bottom, width, height } = grid.getBoundingClientRect();
    read(
      Math.floor(((clientX - left) / width) * xLabels.length),
      Math.floor(((bottom - clientY) / height) * yLabels.length),
    );
  }

  grid.addEventListener('pointermove', point);
  grid.addEventListener('pointerdown', point);
  grid.addEventListener('keydown', (event) => {
    const [across, up] = ARROWS[event.key] ?? [];
    if (across === undefined || up === undefined) return;
    event.preventDefault();
    read(current.column + across, current.row + up);
  });

  function draw(): void {
    const rowHeight = Math.min(MAX_ROW_HEIGHT, Math.min(MAX_HEIGHT, 0.8 * holder.clientWidth) / yLabels.length);
    const spaced = (labels: string[], every: number) => labels.map((text, at) => h('span', {}, at % every ? '' : text));
    yAxis.replaceChildren(...spaced(yLabels, Math.ceil(LABEL_HEIGHT / rowHeight)).reverse());
    yAxis.style.gridAutoRows = `${rowHeight}px`;
    const columnWidth = grid.clientWidth / xLabels.length;
    xAxis.replaceChildren(...spaced(xLabels, Math.ceil(widest(xLabels) / columnWidth)));
    const figuresFit = rowHeight >= LABEL_HEIGHT && widest(extent.map(write)) <= columnWidth;
    grid.style.grid = `repeat(${yLabels.length}, ${rowHeight}px) / repeat(${xLabels.length}, minmax(0, 1fr))`;
    grid.classList.toggle('fine', Math.min(rowHeight, columnWidth) < 12);
    const rows = yLabels.map((_label, row) =>
      xLabels.map((_, column) => {
        const value = heatValue(map, column, row);
        if (!Number.isFinite(value)) return h('div', { class: 'missing' });
        const isBest = column === map.best?.column && row === map.best.row;
        return h(
          'div',
          { class: isBest ? 'best' : undefined, style: shadeStyle(shade(value)) },
          figuresFit && write(value),
        );
      }),
    );
    grid.replaceChildren(...rows.reverse().flat());
  }

  const yName = h('div', { class: 'heat-y-name' }, map.y.name);
  const xName = h('div', { class: 'heat-x-name' }, map.x.name);
  const holder = h('div', { class: 'heat' }, yName, yAxis, grid, xAxis, xName);
  const steps = Array.from(
    { length: KEY_STEPS },
    (_, at) => extent[0] + ((extent[1] - extent[0]) * at) / (KEY_STEPS - 1),
  );
  const swatches = steps.map((value) => h('i', { style: shadeStyle(shade(value)) }));
  const key = h(
    'div',
    { class: 'heat-key' },
    h('span', {}, write(extent[0])),
    ...swatches,
    h('span', {}, write(extent[1])),
  );
  return { element: section(map.valueName, readout, holder, key), draw };
}
