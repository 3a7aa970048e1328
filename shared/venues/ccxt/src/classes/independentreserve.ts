export { independentreserve } from 'ccxt';
