import { splits, type Tier } from '../../datasets/catalogue/beam.ts'
import { UserError } from '../../src/support/errors.ts'
import { suggest } from '../../src/support/parse-options.ts'

export const TIERS = Object.keys(splits) as Tier[]

/** The tiers of a comma list, smallest first. */
export function parseTiers(split: string): Tier[] {
  const names = split.split(',').map((name) => name.trim().toUpperCase())
  const unknown = names.find((name) => name && !TIERS.includes(name as Tier))
  if (unknown) throw new UserError(`BEAM has no tier "${unknown}". ${suggest(unknown, TIERS)}`)
  return TIERS.filter((tier) => names.includes(tier))
}

/** The tier in a name such as `100K`, `beam_1m.json` or `10M-00000-of-00002.parquet`. */
export function tierIn(name: string): Tier | undefined {
  const words = name.toUpperCase().split(/[^A-Z0-9]/)
  return TIERS.find((tier) => words.includes(tier))
}
