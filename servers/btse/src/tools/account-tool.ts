import type { Endpoint } from '@marketglass/gate/api';
import { nameField } from '@marketglass/toolkit/fields';
import { defineTool, type RawArguments, type Tool, type ToolContext } from '@marketglass/toolkit/tool';
import type { Account } from '@marketglass/venue-btse/account';
import type { Accounts } from '@marketglass/venue-btse/accounts';
import { markets, time } from '@marketglass/venue-btse/endpoints';
import { z } from 'zod';

interface AccountTool<Input extends z.ZodRawShape, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  routes: readonly Endpoint[];
  input: Input;
  output: Output;
  example: RawArguments;
  run(
    args: z.output<z.ZodObject<Input>>,
    account: Account,
    context: ToolContext<Accounts>,
  ): Promise<z.input<Output> & { warnings: string[] }>;
}

/** A read on the account that `account_id` picks. Any of them may need the market list, and a signed one the clock. */
export function accountTool<Input extends z.ZodRawShape, Output extends z.ZodObject>(
  tool: AccountTool<Input, Output>,
): Tool<Accounts> {
  const needsKey = tool.routes.some(({ signed }) => signed);
  return defineTool({
    ...tool,
    risk: 'read',
    routes: [...tool.routes, markets, ...(needsKey ? [time] : [])],
    input: z.object({ ...tool.input, account_id: nameField.optional() }),
    output: z.object({ ...tool.output.shape, testnet: z.boolean().optional() }),
    async run(args, context: ToolContext<Accounts>) {
      const account = context.venue.get((args as { account_id?: string }).account_id);
      if (needsKey) account.requireKey();
      const result = await tool.run(args as z.output<z.ZodObject<Input>>, account, context);
      const warnings = [...result.warnings, ...(needsKey ? account.warnings : [])];
      return { ...result, warnings, ...(account.testnet && { testnet: true }) };
    },
  });
}
