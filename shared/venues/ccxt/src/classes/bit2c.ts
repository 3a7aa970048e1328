export { bit2c } from 'ccxt';
