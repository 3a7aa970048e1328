export { revolutx } from 'ccxt';
