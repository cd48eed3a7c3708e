import { type MetricSpec, STAGES, type Stage } from '../../contract/record.ts'
import { UserError } from '../../support/errors.ts'
import { suggest } from '../../support/parse-options.ts'

/** The metric that a user named, in any letter case. */
export function findMetric(specs: readonly MetricSpec[], name: string): MetricSpec {
  const spec = specs.find((other) => other.name.toLowerCase() === name.toLowerCase())
  if (spec) return spec
  const names = specs.map((other) => other.name)
  throw new UserError(`There is no metric "${name}". ${suggest(name, names)}`)
}

/** The last stage that shapes a metric. */
export function stageOf(spec: MetricSpec): Stage {
  return spec.stage ?? 'judge'
}

/** Whether a pipeline that ends with `last` includes `stage`. */
export function reaches(last: Stage, stage: Stage): boolean {
  return STAGES.indexOf(last) >= STAGES.indexOf(stage)
}

/** The scores of a record that a metric is made from. */
export function scoresBehind(spec: MetricSpec, specs: readonly MetricSpec[]): string[] {
  if (spec.kind === 'ratio') return [spec.numerator, spec.denominator]
  if (spec.kind === 'harmonic') {
    return partsOf(spec, specs).flatMap((part) => scoresBehind(part, specs))
  }
  return [spec.score ?? spec.name]
}

/** The least and the most that a metric can be. */
export function rangeOf(spec: MetricSpec): readonly [low: number, high: number] {
  return spec.range ?? [0, spec.unit === 'count' ? Infinity : 1]
}

export function partsOf(
  spec: { of: readonly string[] },
  specs: readonly MetricSpec[],
): MetricSpec[] {
  return spec.of.flatMap((name) => specs.find((other) => other.name === name) ?? [])
}

/** Smaller differences between scores come from floating-point arithmetic, not from the data. */
export const TOLERANCE = 1e-10
