export { tokocrypto } from 'ccxt';
