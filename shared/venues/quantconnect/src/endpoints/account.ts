import { identifier, optionalNumeric, optionalText } from '@marketglass/gate/reply-fields';
import { rowsOf } from '@marketglass/gate/rows';
import { z } from 'zod';
import { endpoint, optionalFlag, optionalTime, orEmptyList } from './schemas.ts';

/** A file's `preview` is left out: users keep keys in the object store. */
const storedObject = z.object({
  key: z.string(),
  size: optionalNumeric,
  mime: optionalText,
  folder: optionalFlag,
  created: optionalTime,
  modified: optionalTime,
  md5: optionalText,
});

const version = z.object({
  id: identifier,
  name: optionalText,
  created: optionalTime,
  description: optionalText,
  ref: optionalText,
});

export const account = {
  authenticate: endpoint('/authenticate', [], z.object({ success: z.literal(true) }), 0),
  read: endpoint('/account/read', [], z.object({ organizationId: identifier, creditBalance: optionalNumeric })),
  objects: endpoint(
    '/object/list',
    ['organizationId', 'path'],
    z.object({ objects: rowsOf(storedObject), totalPages: optionalNumeric, objectStorageUsed: optionalNumeric }),
  ),
  objectProperties: endpoint(
    '/object/properties',
    ['organizationId', 'key'],
    z.object({ metadata: orEmptyList(storedObject) }),
  ),
  leanVersions: endpoint('/lean/versions/read', [], z.object({ versions: rowsOf(version) })),
};
