export { aster } from 'ccxt';
