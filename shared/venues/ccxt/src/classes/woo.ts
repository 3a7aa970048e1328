export { woo } from 'ccxt';
