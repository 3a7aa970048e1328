export { coinspot } from 'ccxt';
