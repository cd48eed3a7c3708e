import type { Manifest } from '../../contract/manifest.ts'
import type { MetricSpec } from '../../contract/record.ts'
import type { ThresholdCheck } from '../../contract/summary.ts'
import { UserError } from '../../support/errors.ts'
import { suggest } from '../../support/parse-options.ts'
import type { ScoredCase } from '../stats/estimate.ts'
import { measure } from '../stats/measure.ts'
import { rangeOf, TOLERANCE } from '../stats/metric.ts'
import { gatedMetric, refuseMostlyErrors } from './gated-metric.ts'
import type { Threshold } from './thresholds.ts'

export interface Grouped {
  category: string
  tags?: readonly string[]
}

/** A threshold whose names have been found in the run. */
export interface ThresholdGate extends Pick<ThresholdCheck, 'group' | 'operator' | 'threshold'> {
  spec: MetricSpec
}

export function planThreshold(manifest: Manifest, given: Threshold): ThresholdGate {
  const spec = gatedMetric(manifest, given.metric)
  const [low, high] = rangeOf(spec)
  if (given.value < low || given.value > high) {
    const fraction = Number((given.value / 100).toPrecision(12))
    const hint =
      low <= fraction && fraction <= high ? ` For ${given.value}%, write ${fraction}.` : ''
    throw new UserError(
      `The threshold ${given.value} is out of range: "${spec.name}" lies between ${low} and ${high}.${hint}`,
    )
  }
  const noWorse = spec.lowerIsBetter ? '<=' : '>='
  return {
    spec,
    group: given.group === null ? null : findGroup(manifest, given.group),
    operator: given.operator === '=' ? noWorse : given.operator,
    threshold: given.value,
  }
}

export function checkThreshold(
  { spec, group, operator, threshold }: ThresholdGate,
  specs: readonly MetricSpec[],
  records: readonly (ScoredCase & Grouped)[],
): ThresholdCheck {
  const cases = casesUnder({ spec, group }, records)
  refuseMostlyErrors(quotedName(spec, group), spec, specs, cases)
  const { value, interval } = measure(spec, specs, cases)
  if (value === null) throw unmeasured(spec, group)
  const room = operator === '>=' ? value - threshold : threshold - value
  return {
    metric: spec.name,
    group,
    operator,
    threshold,
    value,
    passed: room >= -TOLERANCE,
    withinNoise: interval !== null && interval[0] < threshold && threshold < interval[1],
  }
}

/** The cases that a threshold speaks of. Throws if its category or tag has none. */
export function casesUnder<Case extends Grouped>(
  { spec, group }: Pick<ThresholdGate, 'spec' | 'group'>,
  cases: readonly Case[],
): readonly Case[] {
  if (group === null) return cases
  const members = cases.filter(({ category, tags }) => category === group || tags?.includes(group))
  if (members.length > 0) return members
  throw new UserError(
    `"${group}.${spec.name}" cannot be gated: the run has no case in "${group}". ` +
      'Select some, or remove the threshold.',
  )
}

export function unmeasured(spec: MetricSpec, group: string | null = null): UserError {
  const cause =
    spec.stage === 'search'
      ? ' Retrieval metrics need questions with evidence. Without turnIds on the memories, gate textRecall.'
      : ''
  return new UserError(
    `${quotedName(spec, group)} cannot be gated: no scored case has this metric.${cause} Gate another metric, or select other cases.`,
  )
}

function quotedName({ name }: MetricSpec, group: string | null): string {
  return group === null ? `"${name}"` : `"${group}.${name}"`
}

function findGroup({ categories, tags, aliases }: Manifest, name: string): string {
  const groups = new Map(Object.entries(aliases))
  for (const group of [...categories, ...tags]) groups.set(group, group)
  for (const [known, group] of groups) {
    if (known.toLowerCase() === name.toLowerCase()) return group
  }
  throw new UserError(`There is no category or tag "${name}". ${suggest(name, [...groups.keys()])}`)
}
