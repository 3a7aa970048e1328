export type { BlinkxAccount } from './account.ts';
export { streamApi } from './api.ts';
export { TOKEN_FILE_VARIABLE } from './client.ts';
export { startLogin } from './login.ts';
export { IST, isInSession, isSameSession, istMidnight, sessionOn } from './market-hours.ts';
export type { PriceStream } from './price-stream.ts';
export {
  DEFAULT_EXCHANGE,
  EXCHANGES,
  isScripCode,
  kindOf,
  type ParsedSymbol,
  PRICE_KEY,
  parseSymbol,
  priceKey,
  withoutSeries,
} from './symbols.ts';
export { blinkx, blinkxRoutes } from './venue.ts';
