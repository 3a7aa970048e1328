import { openInterestTool } from '@marketglass/tools';
import { bitget } from '@marketglass/venue-bitget';

export const getOpenInterest = openInterestTool(bitget);
