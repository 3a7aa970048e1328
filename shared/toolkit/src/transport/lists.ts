import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';

/** A handler for a list that is always given whole, so that no cursor can be one of ours. */
export function unpaged<List>(list: () => List) {
  return ({ params }: { params?: { cursor?: string | undefined } | undefined }): List => {
    if (!params?.cursor) return list();
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor: the list has one page.');
  };
}
