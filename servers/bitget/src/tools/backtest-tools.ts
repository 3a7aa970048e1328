import type { CandleSources } from '@marketglass/candles/sources/exchanges';
import type { Tool } from '@marketglass/toolkit/tool';

export const backtestTools: Tool<CandleSources>[] = [];
