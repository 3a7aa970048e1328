import { isRecord } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { DAY, parseTime } from '@marketglass/core/time';
import { nameField, parsedText, timeField } from '@marketglass/toolkit/fields';
import { fromJsonText, withSnakeCaseNames } from '@marketglass/toolkit/forgiving-input';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { z } from 'zod';

export const projectId = z.int().refine((id) => id > 0, 'Give a project id, as list_projects shows it.');
export const project = { project_id: projectId };
export const deployment = { project_id: projectId, algorithm_id: nameField.optional().describe('A deploy_id') };
export const organization = { organization_id: nameField.optional() };
export const cloudBacktest = { project_id: projectId, backtest_id: nameField };

export const pathField = z
  .string()
  .refine(
    (path) => path.trim() !== '' && path.length <= 4096 && !path.includes('\0'),
    'Give the path of a file or folder.',
  );

export const backtestSource = {
  project_id: projectId.optional(),
  backtest_id: nameField.optional(),
  path: pathField.optional().describe('Instead of the ids: a local file or folder'),
};

export const liveSource = {
  project_id: projectId.optional(),
  path: pathField.optional().describe("Instead: a local run's folder"),
};

export const multipliers = z
  .record(
    nameField.toUpperCase(),
    z.number().refine((size) => size > 0 && size < 1e12, 'Give a size above 0.'),
  )
  .optional()
  .describe('Contract sizes by root, like {"ZW":5000}');

export const legs = z.boolean().optional().describe("true keeps a spread's legs apart");

/** The first instant after the year, month or day that the text names, or after its exact time. */
function endOf(text: string): number {
  const time = parseTime(text);
  const date = new Date(time);
  if (time % DAY !== 0 || /:|\d{9}|\dt\d/i.test(text)) return time + 1;
  if (/^\s*\d{4}\s*$/.test(text)) return date.setUTCFullYear(date.getUTCFullYear() + 1);
  const isMonth = /^\s*(\d{4}[-/.]\d\d?|[a-z]+\W+\d{4})\s*$/i.test(text);
  return isMonth ? date.setUTCMonth(date.getUTCMonth() + 1) : time + DAY;
}

export const endField = parsedText(endOf);
export const period = { from: timeField().optional(), to: endField.optional().describe('Inclusive') };

export function checkPeriod(from = -Infinity, to = Infinity): void {
  if (from >= to) throw invalidInput('The period starts after it ends. Swap its two ends.');
}

export function periodTest(from = -Infinity, to = Infinity): (time: number) => boolean {
  checkPeriod(from, to);
  return (time) => time >= from && time < to;
}

/** QuantConnect's own server wraps every tool's arguments in one object named `model`. */
export function unwrapModel({ model, ...flat }: RawArguments): RawArguments {
  if (model === undefined) return flat;
  const inner = fromJsonText(model, 'model');
  if (!isRecord(inner)) throw invalidInput('model must be an object that holds the arguments.');
  const named = withSnakeCaseNames(inner);
  const twice = Object.keys(named).find((name) => name in flat && String(flat[name]) !== String(named[name]));
  if (twice) throw invalidInput(`${twice} is given both inside model and beside it. Keep one.`);
  return { ...flat, ...named };
}

/** Refuses two arguments that say the same thing, since only one of them could be obeyed. */
export function requireAtMostOne(args: RawArguments, ...names: string[]): void {
  const given = names.filter((name) => args[name] !== undefined);
  if (given.length > 1) throw invalidInput(`${given.join(' and ')} cannot be given together. Keep one.`);
}

/** The first row to show, for callers used to QuantConnect's own server. */
export const rowStart = { start: z.int().min(0).max(1e9).optional() };

/** Turns the `start` and `end` of QuantConnect's own server into a first row and a limit. */
export function unwrapWindow(raw: RawArguments): RawArguments {
  const args = unwrapModel(raw);
  requireAtMostOne(args, 'start', 'start_line');
  requireAtMostOne(args, 'end', 'end_line');
  const { start_line, end_line, start = start_line ?? 0, end = end_line, ...rest } = args;
  const size = Number(end) - Number(start);
  if (end !== undefined && !(Number.isInteger(size) && size > 0)) {
    throw invalidInput('start and end are row numbers, and end must be the greater. For dates, use from and to.');
  }
  // Both end and limit are upper bounds, so the tighter one obeys both.
  const isEndTighter = end !== undefined && (rest.limit === undefined || size < Number(rest.limit));
  return { ...rest, ...(isEndTighter && { limit: Math.min(size, 5000) }), ...(Number(start) !== 0 && { start }) };
}
