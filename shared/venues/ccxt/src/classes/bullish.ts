export { bullish } from 'ccxt';
