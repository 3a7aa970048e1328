export { okx } from 'ccxt';
