import { statSync } from 'node:fs'
import { basename, relative } from 'node:path'
import type { CaseRecord, Manifest } from '../../contract/record.ts'
import type { GateResult } from '../../contract/summary.ts'
import { isUserError } from '../../support/errors.ts'
import type { ScoredCase } from '../stats/estimate.ts'
import { loadBaseline } from './baseline.ts'
import { type BaselineGate, checkBaseline, refuseUnfitBaseline } from './baseline-gate.ts'
import { gatedMetric, refuseFallbacks } from './gated-metric.ts'
import {
  casesUnder,
  checkThreshold,
  type Grouped,
  planThreshold,
  type ThresholdGate,
} from './threshold-gate.ts'
import { parseThresholds } from './thresholds.ts'

export interface GateSettings {
  thresholds?: string | Record<string, number>
  /** The absolute path of a baseline file or a run folder. */
  baseline?: string
  /** The run's headline metric unless given. */
  baselineMetric?: string
  /** The drop that is tolerated, in the metric's own unit. */
  margin: number
  /** Block an inconclusive result too. */
  strictBaseline: boolean
  /** Something outside the run's cases has failed, such as another bench file. */
  commandFailed?: boolean
}

type GatedCase = ScoredCase & Grouped & Pick<CaseRecord, 'leaks'>

interface Gates {
  thresholds: ThresholdGate[]
  baseline: BaselineGate | null
}

/** Throws a `UserError` for a gate that could not be applied, before anything is paid for. */
export function checkGate(
  manifest: Manifest,
  settings: GateSettings,
  planned?: readonly Grouped[],
): void {
  const { thresholds } = planGates(manifest, settings)
  if (!planned) return
  for (const gate of thresholds) casesUnder(gate, planned)
}

export function applyGate(
  manifest: Manifest,
  records: readonly GatedCase[],
  complete: boolean,
  settings: GateSettings,
): GateResult {
  const grounds = groundsOf(manifest, records)
  const unchecked = { thresholds: [], baseline: null, ...grounds }
  try {
    const gates = planGates(manifest, settings)
    if (gates.thresholds.length === 0 && !gates.baseline) return { status: 'none', ...unchecked }
    if (!complete) return { status: 'skipped', ...unchecked, reason: 'The run is incomplete.' }

    const specs = manifest.metrics
    const thresholds = gates.thresholds.map((gate) => checkThreshold(gate, specs, records))
    const baseline = gates.baseline && checkBaseline(gates.baseline, manifest, records)
    const passed = thresholds.every((check) => check.passed) && !baseline?.blocked && !grounds.leaks
    return {
      status: passed ? 'passed' : 'failed',
      thresholds,
      baseline,
      ...grounds,
      ...(settings.commandFailed && { commandFailed: true }),
    }
  } catch (error) {
    if (!isUserError(error)) throw error
    return { status: 'refused', ...unchecked, reason: error.message }
  }
}

/** What a verdict rests on, beside the scores. */
function groundsOf(
  { questionCount, reused }: Manifest,
  records: readonly GatedCase[],
): Pick<GateResult, 'coverage' | 'leaks' | 'reused'> {
  const scored = records.filter(({ status }) => status === 'scored').length
  const leaking = records.flatMap(({ leaks }) => (leaks ? [leaks] : []))
  const hits = leaking.reduce((sum, leaks) => sum + leaks, 0)
  return {
    coverage: { scored, total: questionCount ?? records.length },
    ...(hits > 0 && { leaks: { hits, cases: leaking.length } }),
    ...(reused && { reused }),
  }
}

function planGates(manifest: Manifest, settings: GateSettings): Gates {
  const thresholds = parseThresholds(settings.thresholds).map((threshold) =>
    planThreshold(manifest, threshold),
  )
  const baseline = planBaseline(manifest, settings)
  const gated = [...thresholds, ...(baseline ? [baseline] : [])].map((gate) => gate.spec)
  // A missing key also changes the harness, so the fallback is the more useful thing to report.
  refuseFallbacks(manifest, gated)
  if (baseline) refuseUnfitBaseline(manifest, baseline)
  return { thresholds, baseline }
}

function planBaseline(manifest: Manifest, settings: GateSettings): BaselineGate | null {
  if (settings.baseline === undefined) return null
  return {
    spec: gatedMetric(manifest, settings.baselineMetric ?? manifest.headline),
    name: basename(settings.baseline),
    baseline: loadBaseline(settings.baseline),
    file: statSync(settings.baseline).isFile() ? relative('.', settings.baseline) : undefined,
    margin: settings.margin,
    strict: settings.strictBaseline,
  }
}
