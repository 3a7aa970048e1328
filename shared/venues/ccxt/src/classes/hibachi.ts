export { hibachi } from 'ccxt';
