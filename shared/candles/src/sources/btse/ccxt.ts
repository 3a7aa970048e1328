export { btse } from 'ccxt';
