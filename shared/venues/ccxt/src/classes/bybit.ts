export { bybit } from 'ccxt';
