export { pacifica } from 'ccxt';
