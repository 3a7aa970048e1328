import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { badReply } from '@marketglass/gate/reply';
import type { QuantConnectClient } from './client.ts';
import { live } from './endpoints/live.ts';

/** A project's live algorithm, or just one of its deployments. */
export interface LiveIds {
  projectId: number;
  deployId?: string | undefined;
}

export interface Deployments {
  /** The project's deployments, oldest first. */
  all: { id: string; launchedAt: number }[];
  /** The place among them of the one that was asked for. */
  place: number;
}

const HAS_RUN = /^(running|stopped|liquidated)$/i;

/** QuantConnect takes any deployment id without complaint on some routes, so each is checked against its list. */
export async function findDeployment(client: QuantConnectClient, projectId: number, id: string): Promise<Deployments> {
  const { data } = await client.read(live.list, { projectId });
  const isUndated = data.live.rows.some(({ status, launched }) => HAS_RUN.test(status ?? '') && !launched);
  const fault = data.live.faults[0] ?? (isUndated && 'it has run, and has no launch time');
  // Rows are assigned to a deployment by its neighbours in this list, so none may be missing.
  if (fault) throw badReply('QuantConnect', live.list.path, `has a deployment that cannot be read (${fault})`);
  const all = data.live.rows
    .flatMap((found) =>
      found.projectId === String(projectId) && found.launched
        ? [{ id: found.deployId, launchedAt: Date.parse(found.launched) }]
        : [],
    )
    .sort((a, b) => a.launchedAt - b.launchedAt);
  const place = all.findIndex((deployment) => deployment.id === id);
  if (place >= 0) return { all, place };
  const problem = `Project ${projectId} has no launched deployment ${quote(id)}.`;
  throw new CodedError('not_found', `${problem} list_live_algorithms gives each deploy_id.`);
}

export async function latestDeploymentId(client: QuantConnectClient, projectId: number): Promise<string> {
  return (await client.read(live.read, { projectId })).data.deployId;
}
