import { ProtocolError, ProtocolErrorCode, type ServerContext } from '@modelcontextprotocol/server';

/** A handler for a list that is always given whole, so that no cursor can be one of ours. */
export function unpaged<List>(list: (context: ServerContext) => List) {
  return ({ params }: { params?: { cursor?: string | undefined } | undefined }, context: ServerContext): List => {
    if (!params?.cursor) return list(context);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor: the list has one page.');
  };
}
