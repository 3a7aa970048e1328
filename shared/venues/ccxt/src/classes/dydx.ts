export { dydx } from 'ccxt';
