export { binance } from 'ccxt';
