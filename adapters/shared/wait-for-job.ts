import { type JobStatus, pollUntil } from '../../src/adapter/wait.ts'
import type { Call } from '../../src/contract/adapter.ts'
import { CallError } from '../../src/support/errors.ts'

/** Waits within one call, for a job that `ready` does not cover, such as a queued deletion. */
export function waitForJob(
  jobId: string,
  statusOf: (jobId: string, call: Call) => Promise<JobStatus>,
  call: Call,
): Promise<void> {
  return pollUntil(async () => {
    const status = await statusOf(jobId, call)
    if (typeof status === 'string') return status === 'done'
    throw new CallError('permanent', `background job ${jobId} failed: ${status.failed}`)
  }, call)
}
