export { coincheck } from 'ccxt';
