import { statSync } from 'node:fs'
import { basename, relative } from 'node:path'
import type { Manifest } from '../../contract/manifest.ts'
import type { CaseRecord } from '../../contract/record.ts'
import type { GateResult } from '../../contract/summary.ts'
import { isUserError } from '../../support/errors.ts'
import type { ScoredCase } from '../stats/estimate.ts'
import { type Baseline, loadBaseline } from './baseline.ts'
import {
  type BaselineGate,
  checkBaseline,
  contextChange,
  refuseUnfitBaseline,
} from './baseline-gate.ts'
import { gatedMetric, refuseFallbacks } from './gated-metric.ts'
import { type Margins, marginOf } from './margins.ts'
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
  baselineMetric?: string | string[]
  margin?: Margins
  /** Block an inconclusive result too. */
  strictBaseline: boolean
  /** Something outside the run's cases has failed, such as another bench file. */
  commandFailed?: boolean
}

type GatedCase = ScoredCase & Grouped & Pick<CaseRecord, 'leaks'>

interface Gates {
  thresholds: ThresholdGate[]
  /** One for each metric, all against the same baseline. */
  baselines: BaselineGate[]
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
    const [first] = gates.baselines
    if (gates.thresholds.length === 0 && !first) return { status: 'none', ...unchecked }
    if (!complete) return { status: 'skipped', ...unchecked, reason: 'The run is incomplete.' }

    const specs = manifest.metrics
    const thresholds = gates.thresholds.map((gate) => checkThreshold(gate, specs, records))
    const [baseline = null, ...otherBaselines] = gates.baselines
      .map((gate) => checkBaseline(gate, manifest, records))
      .sort((a, b) => Number(b.blocked) - Number(a.blocked))
    const passed = thresholds.every((check) => check.passed) && !baseline?.blocked && !grounds.leaks
    return {
      status: passed ? 'passed' : 'failed',
      thresholds,
      baseline,
      ...(otherBaselines.length > 0 && { otherBaselines }),
      contextChange: first && contextChange(first.baseline, records),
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
  const baselines = planBaselines(manifest, settings)
  const gated = [...thresholds, ...baselines].map((gate) => gate.spec)
  // A missing key also changes the harness, so the fallback is the more useful thing to report.
  refuseFallbacks(manifest, gated)
  for (const gate of baselines) refuseUnfitBaseline(manifest, gate)
  return { thresholds, baselines }
}

function planBaselines(manifest: Manifest, settings: GateSettings): BaselineGate[] {
  const { baseline: path, baselineMetric = [] } = settings
  if (path === undefined) return []
  const baseline = loadBaseline(path)
  if (isForOtherRun(baseline, manifest)) return []
  const named = [baselineMetric].flat()
  const names = named.length > 0 ? named : [defaultMetric(manifest, baseline)]
  const specs = [...new Set(names.map((name) => gatedMetric(manifest, name)))]
  return specs.map((spec) => ({
    spec,
    name: basename(path),
    baseline,
    file: statSync(path).isFile() ? relative('.', path) : undefined,
    margin: marginOf(spec, settings.margin, specs, manifest.metrics),
    strict: settings.strictBaseline,
  }))
}

/** In a sweep, a baseline gates the run with its own top-k and split, if there is one. */
function isForOtherRun(baseline: Baseline, { sweep, fingerprint, split }: Manifest): boolean {
  const { topK } = baseline.fingerprint
  return Boolean(
    (sweep?.topK?.includes(topK) && topK !== fingerprint.topK) ||
      (sweep?.split?.includes(baseline.split) && baseline.split !== split),
  )
}

/** Of the two recalls, the baseline decides: that of an adapter without ids has only the estimate. */
function defaultMetric({ headline }: Manifest, { scores }: Baseline): string {
  const recalls = ['evidenceRecall', 'textRecall']
  if (!recalls.includes(headline)) return headline
  return recalls.find((name) => scores.includes(name)) ?? headline
}
