import { resolve } from 'node:path'
import type { Settings } from '../../config/schema.ts'
import { type Env, readVariable } from '../../config/variables.ts'
import type { GateSettings } from './gate.ts'

const GATE_VARIABLE = /^MEMTRIAL_(?:\w+_)?(?:THRESHOLDS|(?<!STRICT_)BASELINE)$/

export function gateSettingsOf(settings: Settings): GateSettings {
  const { thresholds, baseline, baselineMetric, margin, strictBaseline, root } = settings
  return {
    thresholds,
    baseline: baseline && resolve(root, baseline),
    baselineMetric,
    margin,
    strictBaseline,
  }
}

export function hasGate({
  thresholds,
  baseline,
}: Pick<Settings, 'thresholds' | 'baseline'>): boolean {
  return Boolean(baseline) || Object.keys(thresholds ?? {}).length > 0
}

/** The names of the variables that ask for a gate. `{}` turns the thresholds off. */
export function gateVariablesIn(env: Env): string[] {
  return Object.keys(env).filter(
    (name) => GATE_VARIABLE.test(name) && (readVariable(env, name) ?? '{}') !== '{}',
  )
}
