export { ndax } from 'ccxt';
