import { bitget as withEveryAccount } from '@marketglass/venue-bitget';

/** Bitget with its default account alone, so that no tool of this server takes an account. */
export const bitget: typeof withEveryAccount = {
  ...withEveryAccount,
  hasSeveralAccounts: false,
  accounts(runtime) {
    const { get } = withEveryAccount.accounts(runtime);
    return { get, all: () => [get()] };
  },
};
