import { isRecord } from '@marketglass/core/collections';
import { invalidInput } from '@marketglass/core/errors';
import { fromJsonText, withSnakeCaseNames } from '@marketglass/toolkit/forgiving-input';
import type { RawArguments } from '@marketglass/toolkit/tool';
import { requireAtMostOne, unwrapModel } from '../support/arguments.ts';

/** Takes plain lists too: ids under one `project_id`, or paths. */
export function translate(raw: RawArguments): RawArguments {
  const args = unwrapModel(raw);
  requireAtMostOne(args, 'backtests', 'backtest_ids', 'paths');
  const { project_id, backtest_ids, paths, backtests = backtest_ids ?? paths, ...rest } = args;
  const list = fromJsonText(backtests, 'backtests');
  if (!Array.isArray(list)) return { ...rest, backtests: list };
  const toSource = (item: unknown) => {
    if (typeof item !== 'string') return isRecord(item) ? withSnakeCaseNames(item) : item;
    const isId = backtest_ids !== undefined || (paths === undefined && project_id && !/[./\\]/.test(item));
    return isId ? { backtest_id: item } : { path: item };
  };
  const sources = list.map(toSource);
  if (project_id === undefined) return { ...rest, backtests: sources };
  const isInProject = (source: unknown): source is RawArguments =>
    isRecord(source) && !source.path && String(source.project_id ?? project_id) === String(project_id);
  if (!sources.some(isInProject)) throw invalidInput('project_id applies to none of the backtests. Leave it out.');
  return { ...rest, backtests: sources.map((source) => (isInProject(source) ? { ...source, project_id } : source)) };
}
