export { zaif } from 'ccxt';
