import { CodedError } from '@marketglass/core/errors';

/** Why a job's signal fires when its server stops. Unlike a cancellation, it leaves the job for another to take up. */
export class CutOff extends CodedError {
  constructor() {
    super('not_ready', 'The server is stopping. Ask again when it is back.');
  }
}
