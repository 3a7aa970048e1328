export { htx } from 'ccxt';
