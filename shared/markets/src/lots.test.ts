import { expect, test } from 'vitest';
import { lotOf } from './lots.ts';

test.each([
  ['1000PEPE', { asset: 'PEPE', size: 1000 }],
  ['1000000MOG', { asset: 'MOG', size: 1e6 }],
  ['1KPEPE', { asset: 'PEPE', size: 1000 }],
  ['1MBABYDOGE', { asset: 'BABYDOGE', size: 1e6 }],
  ['K_SATS', { asset: 'SATS', size: 1000 }],
  ['1INCH', undefined],
  ['1000X', { asset: 'X', size: 1000 }],
  ['BTC', undefined],
])('%s is the lot %j', (base, lot) => expect(lotOf(base)).toEqual(lot));
