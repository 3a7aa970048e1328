export { modetrade } from 'ccxt';
