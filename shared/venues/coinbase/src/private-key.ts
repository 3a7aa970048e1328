import { createPrivateKey } from 'node:crypto';
import { CodedError } from '@marketglass/core/errors';
import { registerSecret } from '@marketglass/core/secrets';

/** An Ed25519 key is its seed, alone or followed by its public key. */
const ED25519_BYTES = [32, 64];

function fromBase64(text: string): string | undefined {
  const bytes = Buffer.from(text, 'base64');
  return /^[A-Za-z\d+/]+={0,2}$/.test(text) && ED25519_BYTES.includes(bytes.length)
    ? bytes.toString('base64')
    : undefined;
}

function fromPem(pem: string): string | undefined {
  const [, label = '', body = ''] = pem.split('-----');
  const type = label.includes(' EC ') ? 'sec1' : 'pkcs8';
  try {
    const key = createPrivateKey({ key: Buffer.from(body, 'base64'), format: 'der', type });
    const { crv, d = '' } = key.export({ format: 'jwk' });
    if (crv === 'Ed25519') return Buffer.from(d, 'base64url').toString('base64');
    return crv === 'P-256' ? key.export({ format: 'pem', type: 'sec1' }).toString() : undefined;
  } catch {
    return undefined;
  }
}

/** The key as ccxt takes it: a SEC1 PEM for ECDSA, or padded Base64 for Ed25519. `variable` is where it came from. */
export function readPrivateKey(text: string, variable: string): string {
  const key = text.startsWith('-----') ? fromPem(text) : fromBase64(text);
  if (!key) {
    const forms = 'a PEM from its BEGIN line to its END line (ECDSA), or Base64 text (Ed25519)';
    throw new CodedError(
      'not_configured',
      `${variable} must be the whole private key of a Coinbase API key: ${forms}.`,
    );
  }
  registerSecret(key);
  return key;
}
