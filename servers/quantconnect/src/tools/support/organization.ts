import { nameField } from '@marketglass/toolkit/fields';
import { account } from '@marketglass/venue-quantconnect/endpoints/account';
import type { Context } from './context.ts';

export const organization = { organization_id: nameField.optional() };

export async function organizationOf(given: string | undefined, { venue }: Context): Promise<string> {
  return given ?? (await venue.read(account.read)).data.organizationId;
}
