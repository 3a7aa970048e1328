import { CodedError } from '@marketglass/core/errors';
import { quote } from '@marketglass/core/secrets';
import { live } from './endpoints/live.ts';
import type { QuantConnect } from './quantconnect.ts';

export interface Deployments {
  /** The project's deployments, oldest first. */
  all: { id: string; launchedAt: number }[];
  /** The place among them of the one that was asked for. */
  place: number;
}

/** QuantConnect takes any deployment id without complaint on some routes, so each is checked against its list. */
export async function findDeployment(venue: QuantConnect, projectId: number, id: string): Promise<Deployments> {
  const { data } = await venue.read(live.list, { projectId });
  const all = data.live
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

export async function latestDeploymentId(venue: QuantConnect, projectId: number): Promise<string> {
  return (await venue.read(live.read, { projectId })).data.deployId;
}
