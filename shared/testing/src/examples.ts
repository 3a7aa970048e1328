import type { RawArguments } from '@marketglass/toolkit/tool';

/** A tool's example, with each `<key>` replaced by that key of the latest earlier result that has one. */
export function fillExample(example: RawArguments, earlier: Record<string, unknown>[]): RawArguments {
  return JSON.parse(JSON.stringify(example), (_, value: unknown) => {
    const key = typeof value === 'string' ? /^<(\w+)>$/.exec(value)?.[1] : undefined;
    return key ? earlier.findLast((result) => key in result)?.[key] : value;
  });
}
