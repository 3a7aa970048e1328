import type { ReportProgress } from '@marketglass/markets/paging/by-offset';
import type { ToolContext } from '@marketglass/toolkit/tool';
import type { QuantConnectAccount } from '@marketglass/venue-quantconnect';

export type Context = ToolContext<QuantConnectAccount>;

const reporters = new WeakMap<Context, ReportProgress>();

/** Gives one reporter for each call, because progress must rise with every report. */
export function reporterOf(context: Context): ReportProgress {
  let progress = 0;
  const report = reporters.get(context) ?? ((message) => context.reportProgress({ progress: ++progress, message }));
  reporters.set(context, report);
  return report;
}
