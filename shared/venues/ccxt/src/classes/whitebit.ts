export { whitebit } from 'ccxt';
