import type { Variable } from '@marketglass/core/settings';
import { baseUrlVariable } from '@marketglass/gate/base-url-variable';
import { api } from './api.ts';

export const KEY_SUFFIXES = ['API_KEY', 'SECRET_KEY', 'PASSPHRASE'] as const;
export type KeySuffix = (typeof KEY_SUFFIXES)[number];

export const DEMO_TRADING_SUFFIX = 'DEMO_TRADING';

export const variables: Variable[] = [
  { name: 'BITGET_API_KEY', description: 'An API key; only the account tools need one', secret: true },
  { name: 'BITGET_SECRET_KEY', description: "The key's secret", secret: true },
  { name: 'BITGET_PASSPHRASE', description: "The key's passphrase", secret: true },
  { name: `BITGET_${DEMO_TRADING_SUFFIX}`, description: "true for a key of Bitget's demo trading" },
  baseUrlVariable(api),
];
