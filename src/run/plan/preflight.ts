import { checkGate } from '../../analysis/gate/gate.ts'
import { gateSettingsOf } from '../../analysis/gate/settings.ts'
import type { Case } from '../../benchmark/cases.ts'
import type { Manifest } from '../../contract/record.ts'
import { UserError } from '../../support/errors.ts'
import { estimateRun } from './estimate.ts'
import type { Setup } from './setup.ts'

const MAX_UNASKED_INGEST_TOKENS = 1_000_000

/** Refuses, before anything is paid for, a run that would be wasted or surprisingly dear. */
export function preflight(
  setup: Setup,
  manifest: Manifest,
  cases: readonly Case[],
  isShard: boolean,
): void {
  const { settings } = setup
  if (!isShard)
    checkGate(
      manifest,
      gateSettingsOf(settings),
      cases.map(({ question }) => question),
    )

  const { traits, name } = manifest.adapter
  if (!traits.paidIngest || settings.allowPaidIngest) return
  const tokens =
    estimateRun(setup, traits, cases).find(({ stage }) => stage === 'ingest')?.inputTokens ?? 0
  if (tokens <= MAX_UNASKED_INGEST_TOKENS) return
  throw new UserError(
    `This run would send about ${(tokens / 1e6).toFixed(1)} million tokens of history to ${name}, whose ` +
      'ingestion is billed where MEMTRIAL_BUDGET cannot see it. Select less with MEMTRIAL_SCENARIOS, ' +
      'or go ahead with MEMTRIAL_ALLOW_PAID_INGEST=1.',
  )
}
