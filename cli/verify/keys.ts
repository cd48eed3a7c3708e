// A reply's key is a hash of the model, its URL, the parameters and the whole prompt. The journal's
// own copy of a prompt leaves the memories out, so only the key shows which ones the model saw.
import type { Role } from '../../src/config/endpoints.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import { FILES } from '../../src/results/run-folder.ts'
import { groupBy } from '../../src/support/collections.ts'
import { REDACTED } from '../../src/support/redact.ts'
import type { Difference } from './case.ts'

/** One that was rebuilt, and found its reply. */
export interface Request {
  id: string
  scenario: string
  role: Role
  /** The reply has the key that the request has. */
  isFiled: boolean
}

export function checkKeys(
  requests: Request[],
  manifest: Manifest,
  hasSameRules: boolean,
): { differences: Difference[]; limits: string[] } {
  const differences: Difference[] = []
  const limits: string[] = []
  const isStrict = hasSameRules && !mayHaveMoved(manifest)
  for (const [role, all] of groupBy(requests, (request) => request.role)) {
    const strays = all.filter(({ isFiled }) => !isFiled)
    if (isStrict && strays.length === all.length) {
      const message = `all ${all.length} ${role} replies were asked of another model or URL than it names, or with other parameters or memories`
      differences.push({ subject: FILES.manifest, message })
      continue
    }
    // Each shard may have a server of its own, but a scenario is in one shard.
    const proven = new Set(all.flatMap(({ scenario, isFiled }) => (isFiled ? scenario : [])))
    const odd = strays.filter(({ scenario }) => isStrict && proven.has(scenario))
    for (const subject of new Set(odd.map(({ id }) => id))) {
      const message = `its ${role} reply was asked with other memories, or of another model, than the run has`
      differences.push({ subject, message })
    }
    if (strays.length === odd.length) continue
    limits.push(
      `For ${strays.length - odd.length} of the journal's ${all.length} ${role} replies, the model, its parameters and the memories that it saw are unconfirmed. ` +
        'That happens under other rules, or if its URL was redacted, or differed among shards or before a forced resume.',
    )
  }
  return { differences, limits }
}

function mayHaveMoved({ forced, settings }: Manifest): boolean {
  const { answerBaseUrl, judgeBaseUrl, answerParams, judgeParams } = settings
  const endpoints = JSON.stringify([answerBaseUrl, judgeBaseUrl, answerParams, judgeParams])
  return forced !== undefined || endpoints.includes(REDACTED)
}
