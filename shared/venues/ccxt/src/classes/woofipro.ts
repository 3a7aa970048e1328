export { woofipro } from 'ccxt';
