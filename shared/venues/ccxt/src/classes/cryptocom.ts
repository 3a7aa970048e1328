export { cryptocom } from 'ccxt';
