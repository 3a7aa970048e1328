export { luno } from 'ccxt';
