import type { ToolContext } from '@marketglass/toolkit/tool';
import type { QuantConnect, Report } from '@marketglass/venue-quantconnect/quantconnect';

export type Context = ToolContext<QuantConnect>;

const reporters = new WeakMap<Context, Report>();

/** One for each call, because progress must rise with every report. */
export function reporterOf(context: Context): Report {
  let progress = 0;
  const report = reporters.get(context) ?? ((message) => context.reportProgress({ progress: ++progress, message }));
  reporters.set(context, report);
  return report;
}
