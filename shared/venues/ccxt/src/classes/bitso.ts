export { bitso } from 'ccxt';
