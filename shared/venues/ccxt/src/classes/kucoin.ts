export { kucoin } from 'ccxt';
