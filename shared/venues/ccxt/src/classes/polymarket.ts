export { polymarket } from 'ccxt';
