export { bitvavo } from 'ccxt';
