export { phemex } from 'ccxt';
