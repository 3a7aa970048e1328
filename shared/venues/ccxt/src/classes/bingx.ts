export { bingx } from 'ccxt';
