import type { TimeTick } from '../model/time-ticks.ts';
import { COLORS } from '../palette.ts';
import { type Box, WIDTH } from './layout.ts';
import { LABEL_SIZE, line, text, textWidth } from './svg.ts';
import type { Scale } from './trace.ts';

export const TIME_AXIS_HEIGHT = 48;

/** Grid lines through every panel, and labels below the last. A label that would touch its neighbour is left out. */
export function drawTimeAxis(ticks: TimeTick[], xAt: Scale, panels: Box[]): string {
  const bottom = Math.max(...panels.map((panel) => panel.bottom));
  const parts = panels.map((panel) => line(panel.left, panel.bottom, panel.right, panel.bottom, COLORS.axis));
  let free = 0;
  let shownContext = '';
  for (const { position, label, context } of ticks) {
    const x = xAt(position);
    const beneath = context === shownContext ? '' : context;
    const half = Math.max(textWidth(label, LABEL_SIZE), textWidth(beneath, LABEL_SIZE)) / 2;
    if (x - half < free && free > 0) continue;
    parts.unshift(...panels.map((panel) => line(x, panel.top, x, panel.bottom, COLORS.grid)));
    parts.push(text(x, bottom + 17, label, { anchor: 'middle' }));
    if (beneath)
      parts.push(text(Math.max(half + 4, Math.min(x, WIDTH - half - 4)), bottom + 35, beneath, { anchor: 'middle' }));
    free = x + half + 8;
    shownContext = context;
  }
  return parts.join('');
}
