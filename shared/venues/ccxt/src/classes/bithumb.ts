export { bithumb } from 'ccxt';
