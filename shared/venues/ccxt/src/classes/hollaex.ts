export { hollaex } from 'ccxt';
