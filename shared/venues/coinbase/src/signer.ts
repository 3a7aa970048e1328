import { SECOND } from '@marketglass/core/time';
import { coinbase } from './ccxt.ts';

export class CoinbaseSigner extends coinbase {
  /** ccxt dates a token by this machine's clock, and leaves `http://` in its `uri`. The nonce follows Coinbase's clock. */
  override createAuthToken(_seconds: number | undefined, method?: string, url?: string, useEddsa?: boolean): string {
    return super.createAuthToken(Math.floor(this.nonce() / SECOND), method, url?.replace(/^http:\/\//, ''), useEddsa);
  }
}
