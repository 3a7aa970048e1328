import { invalidInput } from '@marketglass/core/errors';
import type { Route } from '@marketglass/core/route';
import type { Runtime } from '@marketglass/core/runtime';
import { isoTime, MINUTE } from '@marketglass/core/time';
import { resolveSpan } from '@marketglass/markets/paging/by-time';
import { type PortfolioVenue, type Selection, selectMembers } from '@marketglass/markets/portfolio/members';
import { nameField } from '@marketglass/toolkit/fields';
import { defineTool, type RawArguments, type Tool } from '@marketglass/toolkit/tool';
import { z } from 'zod';
import { spanInput } from '../market-fields.ts';
import { type Period, periodField, periodStart } from '../period.ts';
import type { AccountsFigure } from './pictures.ts';

const MAX_ACCOUNTS = 100;

/** A figure to send with the result, and where the result holds its numbers. */
interface Drawn {
  figure: AccountsFigure;
  numbers: string;
}

interface AccountsToolSpec<Input extends z.ZodRawShape, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** The capabilities that the tool reads, whose routes it may then reach. */
  reads: (keyof PortfolioVenue['routes'])[];
  input: Input;
  output: Output;
  example?: RawArguments;
  run(
    args: z.output<z.ZodObject<Input>>,
    selection: Selection,
    runtime: Runtime,
  ): Promise<z.input<Output> & { warnings: string[]; drawn?: Drawn | undefined }>;
}

const accountsField = z
  .array(nameField)
  .refine(({ length }) => length <= MAX_ACCOUNTS, `Give at most ${MAX_ACCOUNTS}.`);

/** Results call the column `account`, and a single venue's other tools take `account_id`, so callers pass those too. */
function withAccountsList(raw: RawArguments): RawArguments {
  const alias = ['account', 'account_id'].find((name) => name in raw);
  if (!alias || 'accounts' in raw) return raw;
  const { [alias]: accounts, ...rest } = raw;
  return { ...rest, accounts };
}

/** A tool that reads every account that is set up on some venues, or those that `accounts` names. */
export function accountsTool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  venues: readonly PortfolioVenue[],
  { reads, ...tool }: AccountsToolSpec<Input, Output>,
): Tool<unknown> {
  const hasChoice = venues.length > 1 || venues.some((venue) => venue.hasSeveralAccounts);
  const accountsInput: z.ZodRawShape = hasChoice ? { accounts: accountsField.optional() } : {};
  return defineTool({
    ...tool,
    risk: 'read',
    routes: venues.flatMap(({ routes }) => reads.flatMap((capability): readonly Route[] => routes[capability] ?? [])),
    input: z.object({ ...accountsInput, ...tool.input }),
    translate: hasChoice ? withAccountsList : undefined,
    output: z.object({ ...tool.output.shape, testnet: z.boolean().optional() }),
    example: tool.example ?? {},
    async run(given, { runtime, attachFigure }) {
      const { accounts, ...args } = given as { accounts?: string[] };
      const selection = selectMembers(venues, runtime, accounts?.length ? accounts : undefined);
      const result = await tool.run(args as z.output<z.ZodObject<Input>>, selection, runtime);
      const warnings = [...result.warnings, ...selection.warnings];
      if (result.drawn) {
        const { title, notes = [], ...figure } = result.drawn.figure;
        const heading = { title: selection.isTestnet ? `Testnet · ${title}` : title, isSimulated: runtime.demo };
        attachFigure({ ...figure, ...heading, notes: [...warnings, ...notes] }, result.drawn.numbers);
      }
      return { ...result, warnings, ...(selection.isTestnet && { testnet: true }) };
    },
  });
}

export const currencyField = nameField.transform((text) => text.toUpperCase()).default('USD');

export const periodInput = { period: periodField().optional(), ...spanInput };

function lengthOf(period: Period): number {
  if ('ms' in period) return period.ms;
  throw invalidInput('A period such as ytd has a start of its own. Give period or start, not both.');
}

/** `period` runs from `start` where that is given, and else up to `end`. The span never reaches into the future. */
export function spanOf({ period, start, end }: z.output<z.ZodObject<typeof periodInput>>, defaultMs: number) {
  if (period !== undefined && start !== undefined && end !== undefined) {
    throw invalidInput('Give at most two of period, start and end.');
  }
  const now = Date.now();
  const last = end ?? (start !== undefined && period !== undefined ? start + lengthOf(period) : Infinity);
  // A whole minute lets calls that follow each other share the venues' answers.
  const lookBack = Math.floor(periodStart(period ?? { ms: defaultMs }, Math.min(last, now)) / MINUTE) * MINUTE;
  const span = resolveSpan({ start: start ?? Math.max(0, lookBack), end: last }, now, 0);
  return { start: span.start, end: Math.min(span.end, now + 1) };
}

export const spanOutput = { start: z.string(), end: z.string() };

export const presentSpan = ({ start, end }: { start: number; end: number }) => ({
  start: isoTime(start),
  end: isoTime(end),
});
