export { gate } from 'ccxt';
