export { hyperliquid } from 'ccxt';
