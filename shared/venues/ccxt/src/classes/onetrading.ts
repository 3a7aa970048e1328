export { onetrading } from 'ccxt';
