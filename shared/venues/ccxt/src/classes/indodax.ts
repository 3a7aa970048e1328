export { indodax } from 'ccxt';
