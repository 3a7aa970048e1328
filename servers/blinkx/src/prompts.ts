import { type Prompt, STATE_LIMITS } from '@marketglass/toolkit/server';
import { backtestPrompts } from '@marketglass/tools/prompts';

const MORNING_CHECK: Prompt = {
  name: 'morning_check',
  description: 'What the account holds, what it made, and what needs attention',
  arguments: [],
  text:
    'Call blinkx_get_positions, blinkx_get_holdings, blinkx_get_margins and blinkx_get_orders. ' +
    'Begin with what needs attention: rejected orders, positions with no stop order, and little free margin. ' +
    `Then give the profit on positions and on holdings, and the open orders nearest to the market. ${STATE_LIMITS}`,
};

export const prompts = [MORNING_CHECK, ...backtestPrompts('INFY', '1d')];
