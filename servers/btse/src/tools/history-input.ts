import { timeField } from '@marketglass/toolkit/fields';
import { countField, orderFilterInput } from '@marketglass/tools';

export const historyInput = {
  ...orderFilterInput,
  start: timeField().optional(),
  end: timeField().optional().describe('Exclusive'),
};

export const historyPageSize = countField(20, 5000).describe('Rows a page');
