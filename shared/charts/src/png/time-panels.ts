import type { Figure } from '../figure.ts';
import { spanOf } from '../model/span.ts';
import { timeTicks } from '../model/time-ticks.ts';
import { timelineOf } from '../model/timeline.ts';
import { equityPanels } from './equity-panels.ts';
import { CAPTION_HEIGHT, caption, MARGIN, type Section, WIDTH } from './layout.ts';
import { linePanel } from './panel.ts';
import { pricePanels } from './price-panels.ts';
import { element } from './svg.ts';
import { drawTimeAxis, TIME_AXIS_HEIGHT } from './time-axis.ts';
import { drawValueAxis, plotLeft, valueAxis } from './value-axis.ts';

const TICK_COUNT = 9;
export const MAX_LINE_PANELS = 6;
/** A mark at the edge of a plot may stand this far outside it. */
const OVERHANG = 8;

/** Prices, equity and lines, one above the other on one time axis. */
export function timeSection(figure: Figure): Section[] {
  const run = [...pricePanels(figure), ...equityPanels(figure)];
  const lines = (figure.lines ?? []).slice(0, MAX_LINE_PANELS);
  const heightOf = (at: number) => (run.length > 0 || at > 0 ? 150 : lines.length > 1 ? 320 : 460);
  let bottom = 0;
  const panels = [...run, ...lines.map((panel, at) => linePanel(panel, heightOf(at)))].flatMap((panel) => {
    if (!panel.extent) return [];
    const top = bottom + CAPTION_HEIGHT;
    bottom = top + panel.height;
    return { ...panel, top, bottom, axis: valueAxis(panel.extent, top, bottom, panel) };
  });
  if (panels.length === 0) return [];

  const [prices] = figure.prices ?? [];
  const timeline = timelineOf(prices?.time);
  const span = spanOf(figure, prices, timeline);
  const sides = { left: plotLeft(...panels.map(({ axis }) => axis)), right: WIDTH - MARGIN };
  const slot = (sides.right - sides.left) / (span[1] - span[0]);
  const xAt = (position: number) => sides.left + (position - span[0]) * slot;
  const x = (time: number) => xAt(timeline.positionOf(time));
  const placed = panels.map((panel) => ({ ...panel, box: { ...sides, top: panel.top, bottom: panel.bottom } }));
  const drawings = placed.map(({ title, legend, axis, box, height, draw }, at) => {
    const id = `panel-${at}`;
    const clip = { x: box.left - OVERHANG, y: box.top - OVERHANG, width: WIDTH, height: height + 2 * OVERHANG };
    return [
      caption(box.top - CAPTION_HEIGHT, axis.isLog ? `${title} · log scale` : title, legend),
      element('clipPath', { id }, element('rect', clip)),
      element('g', { 'clip-path': `url(#${id})` }, draw({ box, x, y: axis.y, slot }).join('')),
    ].join('');
  });
  const ticks = timeTicks(timeline, span, TICK_COUNT, figure.zoneMs);
  const boxes = placed.map(({ box }) => box);
  const axes = [...placed.map(({ axis, box }) => drawValueAxis(axis, box)), drawTimeAxis(ticks, xAt, boxes)];
  return [{ height: bottom + TIME_AXIS_HEIGHT, parts: [...axes, ...drawings] }];
}
