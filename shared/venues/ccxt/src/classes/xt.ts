export { xt } from 'ccxt';
