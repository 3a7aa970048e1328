import { DAY, MINUTE } from '@marketglass/core/time';
import { scaleUtc } from 'd3-scale';
import type { Extent } from './numbers.ts';
import { type Box, WIDTH } from './page.ts';
import { COLORS, LABEL_SIZE, line, text, textWidth } from './svg.ts';

const TICK_COUNT = 9;

interface TimeTick {
  x: number;
  time: number;
}

export function timeScale([start, end]: Extent, { left, right }: Box): (time: number) => number {
  return (time) => (end > start ? left + ((time - start) / (end - start)) * (right - left) : (left + right) / 2);
}

/** Round moments in UTC within the span. */
export function roundTimes([start, end]: Extent): number[] {
  const times = end > start ? scaleUtc([start, end], [0, 1]).ticks(TICK_COUNT).map(Number) : [];
  return times.length > 0 ? times : [start];
}

const areDays = (times: number[]) => times.every((time) => time % DAY === 0);
const areMonths = (times: number[]) =>
  times.length > 1 && areDays(times) && times.every((time) => new Date(time).getUTCDate() === 1);

/** The first bar from each round moment on. After a closure, the time to show is that bar's own. */
export function barTicks(opens: Float64Array): { bar: number; time: number }[] {
  const times = roundTimes([opens[0] ?? 0, opens.at(-1) ?? 0]);
  const ticks = times.map((time) => {
    const bar = opens.findIndex((open) => open >= time);
    const open = opens[bar] ?? time;
    return { bar, time: areMonths(times) ? time : areDays(times) ? Math.floor(open / DAY) * DAY : open };
  });
  return ticks.filter(({ bar }, at) => bar !== ticks[at + 1]?.bar);
}

/** What each tick says, and the larger unit that is written beneath it whenever that changes. */
function labeller(times: number[], zone: string): (time: number) => [label: string, context: string] {
  const isDays = areDays(times);
  const isMonths = areMonths(times);
  const isYears = isMonths && times.every((time) => new Date(time).getUTCMonth() === 0);
  const clockLength = times.every((time) => time % MINUTE === 0)
    ? 5
    : times.every((time) => time % 1000 === 0)
      ? 8
      : 12;
  return (time) => {
    const [, day = '', month = '', year = ''] = new Date(time).toUTCString().split(' ');
    if (isYears) return [year, ''];
    if (isDays) return [isMonths ? month : `${Number(day)} ${month}`, year];
    const clock = new Date((time % DAY) + DAY).toISOString().slice(11, 11 + clockLength);
    return [clock, `${Number(day)} ${month} ${year} ${zone}`];
  };
}

function zoneName(zoneMs: number): string {
  return zoneMs === 0 ? 'UTC' : `UTC${zoneMs > 0 ? '+' : '−'}${new Date(Math.abs(zoneMs)).toISOString().slice(11, 16)}`;
}

/**
 * Grid lines through every panel, and labels below the last. A label that would touch its neighbour is left out.
 * The ticks' times are those of a clock `zoneMs` ahead of UTC.
 */
export function drawTimeAxis(ticks: TimeTick[], panels: Box[], zoneMs = 0): string {
  const label = labeller(
    ticks.map(({ time }) => time),
    zoneName(zoneMs),
  );
  const bottom = Math.max(...panels.map((panel) => panel.bottom));
  const parts = panels.map((panel) => line(panel.left, panel.bottom, panel.right, panel.bottom, COLORS.axis));
  let free = 0;
  let shownContext = '';
  for (const { x, time } of ticks) {
    const [main, context] = label(time);
    const beneath = context === shownContext ? '' : context;
    const half = Math.max(textWidth(main, LABEL_SIZE), textWidth(beneath, LABEL_SIZE)) / 2;
    if (x - half < free && free > 0) continue;
    parts.unshift(...panels.map((panel) => line(x, panel.top, x, panel.bottom, COLORS.grid)));
    parts.push(text(x, bottom + 17, main, { anchor: 'middle' }));
    if (beneath)
      parts.push(text(Math.max(half + 4, Math.min(x, WIDTH - half - 4)), bottom + 35, beneath, { anchor: 'middle' }));
    free = x + half + 8;
    shownContext = context;
  }
  return parts.join('');
}
