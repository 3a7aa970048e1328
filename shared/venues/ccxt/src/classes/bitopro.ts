export { bitopro } from 'ccxt';
