export { extended } from 'ccxt';
