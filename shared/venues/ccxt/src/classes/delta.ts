export { delta } from 'ccxt';
