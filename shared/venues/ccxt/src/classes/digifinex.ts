export { digifinex } from 'ccxt';
