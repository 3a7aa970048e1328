export { nado } from 'ccxt';
