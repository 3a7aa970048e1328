import { redact } from '@marketglass/core/secrets';

/** Shows control and direction-changing characters as escapes, so that outside text cannot drive a terminal. */
export function printable(text: string): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escaped);
}

/** One line on stderr, since stdout may be carrying the protocol. */
export function log(message: string): void {
  process.stderr.write(`${printable(redact(message))}\n`);
}
