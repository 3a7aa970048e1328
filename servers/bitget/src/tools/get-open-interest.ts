import { openInterestTool } from '@marketglass/tools';
import { bitget } from '../venue.ts';

export const getOpenInterest = openInterestTool(bitget);
