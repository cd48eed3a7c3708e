import type { MetricSpec, SlimRecord } from '../../contract/record.ts'
import type { Residual } from './measure.ts'
import { partsOf, rangeOf } from './metric.ts'

/** What statistics need of a record. */
export interface ScoredCase
  extends Pick<SlimRecord, 'id' | 'scenario' | 'category' | 'status' | 'scores'> {
  /** Where `scores` are means: each repeat's own, or `null` for an error. */
  repeats?: (Pick<SlimRecord, 'scores'> | null)[]
}

export interface Term extends Residual {
  id: string
  /** The question's own value, which tells whether it got better or worse. */
  score: number
}

/** A metric's value, and its error as a sum of one term per question. */
export interface Estimate {
  value: number
  terms: Term[]
  /** For a macro mean, how many categories it averages. */
  categories?: number
}

/** `null` when no scored case has the metric. */
export function estimate(
  spec: MetricSpec,
  specs: readonly MetricSpec[],
  records: readonly ScoredCase[],
): Estimate | null {
  switch (spec.kind) {
    case 'mean':
      return mean(records, spec.score ?? spec.name)
    case 'macro':
      return macroMean(records, spec.score)
    case 'ratio':
      return ratio(records, spec.numerator, spec.denominator)
    case 'harmonic': {
      const [first, second] = partsOf(spec, specs).map((part) => estimate(part, specs, records))
      return first && second ? harmonicMean(first, second) : null
    }
  }
}

function mean(records: readonly ScoredCase[], name: string): Estimate | null {
  const terms: Term[] = []
  let total = 0
  for (const { id, scenario, status, scores } of records) {
    const score = scores[name]
    if (status !== 'scored' || score === undefined) continue
    terms.push({ id, scenario, score, residual: 0 })
    total += score
  }
  if (terms.length === 0) return null
  const value = total / terms.length
  for (const term of terms) term.residual = (term.score - value) / terms.length
  return { value, terms }
}

function macroMean(records: readonly ScoredCase[], name: string): Estimate | null {
  const categories = new Set(records.map((record) => record.category))
  const means = [...categories].flatMap((category) => {
    const members = records.filter((record) => record.category === category)
    return mean(members, name) ?? []
  })
  if (means.length === 0) return null
  const terms = means.flatMap((part) => part.terms)
  for (const term of terms) term.residual /= means.length
  const value = means.reduce((total, part) => total + part.value, 0) / means.length
  return { value, terms, categories: means.length }
}

function ratio(
  records: readonly ScoredCase[],
  numerator: string,
  denominator: string,
): Estimate | null {
  const fractions = records.flatMap(({ id, scenario, status, scores }) => {
    const above = scores[numerator]
    const below = scores[denominator]
    if (status !== 'scored' || above === undefined || below === undefined) return []
    return { id, scenario, above, below }
  })
  const totalBelow = fractions.reduce((total, { below }) => total + below, 0)
  if (totalBelow === 0) return null
  const value = fractions.reduce((total, { above }) => total + above, 0) / totalBelow
  const terms = fractions.map(({ id, scenario, above, below }) => ({
    id,
    scenario,
    score: below === 0 ? 0 : above / below,
    residual: (above - value * below) / totalBelow,
  }))
  return { value, terms }
}

/** The delta method: each part's residuals are weighted by the mean's slope in that part. */
function harmonicMean(first: Estimate, second: Estimate): Estimate {
  const total = first.value + second.value
  const terms = new Map<string, Term>()
  const add = (part: Estimate, other: Estimate): void => {
    const slope = total === 0 ? 0 : 2 * (other.value / total) ** 2
    for (const { id, scenario, score, residual } of part.terms) {
      const term = terms.get(id) ?? { id, scenario, score: 0, residual: 0 }
      term.score += score / 2
      term.residual += slope * residual
      terms.set(id, term)
    }
  }
  add(first, second)
  add(second, first)
  const value = total === 0 ? 0 : (2 * first.value * second.value) / total
  return { value, terms: [...terms.values()] }
}

/** A plain mean of verdicts that are each right or wrong. */
export function isBinary(spec: MetricSpec, { terms }: Estimate): boolean {
  const [low, high] = rangeOf(spec)
  const isShare = spec.kind === 'mean' && low === 0 && high === 1
  return isShare && terms.every(({ score }) => score === 0 || score === 1)
}
