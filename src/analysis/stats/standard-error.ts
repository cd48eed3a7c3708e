/** With fewer scenarios, a clustered interval is too wide to say anything. */
const MIN_SCENARIOS = 5

/** One question's share of the error of an estimate. */
export interface Residual {
  scenario: string
  residual: number
}

export interface StandardError {
  value: number
  degreesOfFreedom: number
  scenarios: number
  /** The questions were taken as independent, so it speaks of these histories only. */
  fewScenarios: boolean
}

/**
 * The larger of the error clustered by scenario and the error of independent questions, whose
 * variance is raised by `padding`. There is none for a single question.
 */
export function standardError(residuals: readonly Residual[], padding = 0): StandardError | null {
  const n = residuals.length
  if (n < 2) return null

  const totals = new Map<string, number>()
  let squares = 0
  for (const { scenario, residual } of residuals) {
    totals.set(scenario, (totals.get(scenario) ?? 0) + residual)
    squares += residual ** 2
  }
  const scenarios = totals.size
  const independent = Math.sqrt((n / (n - 1)) * squares + padding)
  if (scenarios < MIN_SCENARIOS) {
    return { value: independent, degreesOfFreedom: n - 1, scenarios, fewScenarios: true }
  }

  let scenarioSquares = 0
  for (const total of totals.values()) scenarioSquares += total ** 2
  const clustered = Math.sqrt((scenarios / (scenarios - 1)) * scenarioSquares)
  return {
    value: Math.max(clustered, independent),
    degreesOfFreedom: scenarios - 1,
    scenarios,
    fewScenarios: false,
  }
}
