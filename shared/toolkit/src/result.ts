import { PAGE_META_KEY } from '@marketglass/charts/page/meta';
import { CodedError, messageOf } from '@marketglass/core/errors';
import { holdsSecret, redact } from '@marketglass/core/secrets';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Picture } from './picture.ts';
import type { Rename } from './tool-names.ts';

export const ERROR_META_KEY = 'dev.marketglass/error';
const MAX_RESULT_CHARACTERS = 40_000;
const MAX_ERROR_CHARACTERS = 4000;

/** Redacts text only: a number that happens to spell a secret must stay a number. */
const redactText = (_key: string, value: unknown) => (typeof value === 'string' ? redact(value) : value);

export function successResult(answer: Record<string, unknown>, picture?: Picture): CallToolResult {
  const data = picture ? { ...answer, picture: picture.summary } : answer;
  const plain = JSON.stringify(data);
  const text = holdsSecret(plain) ? JSON.stringify(data, redactText) : plain;
  if (text.length > MAX_RESULT_CHARACTERS) {
    const sizes = `${text.length} characters, and the limit is ${MAX_RESULT_CHARACTERS}`;
    throw new CodedError('limit_exceeded', `The answer would take ${sizes}. Ask for less at a time.`);
  }
  const png = picture && Buffer.from(picture.png).toString('base64');
  return {
    content: [{ type: 'text', text }, ...(png ? [{ type: 'image' as const, mimeType: 'image/png', data: png }] : [])],
    structuredContent: text === plain ? data : JSON.parse(text),
    ...(picture?.page && { _meta: { [PAGE_META_KEY]: picture.page } }),
  };
}

/** A client that shows no pages might put their data before the model. */
export function withoutPage(result: CallToolResult): CallToolResult {
  const { _meta, ...plain } = result;
  return _meta?.[PAGE_META_KEY] === undefined ? result : plain;
}

export function asCodedError(error: unknown): CodedError {
  if (error instanceof CodedError) return error;
  return new CodedError('internal', `Marketglass failed: ${messageOf(error)}. Please report this.`, { cause: error });
}

/** Has no structured content, because a 1.x client would check it against the output schema and hide the error. */
export function errorResult(error: CodedError, demo: boolean, renameHints: Rename): CallToolResult {
  const { code, message, retryable, retryAfterMs } = error;
  const text = `${demo ? '[demo] ' : ''}${renameHints(redact(message).slice(0, MAX_ERROR_CHARACTERS))}`;
  const wait = retryAfterMs === undefined ? {} : { retry_after_ms: retryAfterMs };
  return {
    isError: true,
    content: [{ type: 'text', text }],
    _meta: { [ERROR_META_KEY]: { code, retryable, ...wait } },
  };
}

export function textOf(result: CallToolResult): string {
  return result.content.find((block) => block.type === 'text')?.text ?? '';
}
