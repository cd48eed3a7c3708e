import {
  type Agreement,
  agreementOf,
  type Rate,
  rateOf,
} from '../../src/analysis/stats/agreement.ts'
import { KINDS, type Kind, RIGHT } from './probes.ts'

/** A probe, and what the judge made of it. */
export interface Outcome {
  id: string
  kind: Kind
  question: string
  gold: string | null
  answer: string
  /** `null` when the judge gave no verdict; `reason` then holds the error. */
  accepted: boolean | null
  reason: string | null
}

export interface Tally extends Agreement {
  counts: { probes: number; judged: number; errors: number }
  /** Right answers that the judge rejected. */
  falseRejects: Rate
  /** Wrong answers of any kind that it accepted. */
  falseAccepts: Rate
  falseAcceptsByKind: Partial<Record<Kind, Rate>>
  mistakes: Outcome[]
  /** These are in no rate. */
  errors: Outcome[]
}

export function tally(outcomes: readonly Outcome[]): Tally {
  const judged = outcomes.filter(({ accepted }) => accepted !== null)
  const errors = outcomes.filter(({ accepted }) => accepted === null)
  const isMistake = ({ kind, accepted }: Outcome): boolean => accepted !== (kind === RIGHT)
  const mistakeRate = (kinds: readonly Kind[]): Rate =>
    rateOf(
      judged.filter(({ kind }) => kinds.includes(kind)),
      isMistake,
    )
  const wrongKinds = KINDS.filter(
    (kind) => kind !== RIGHT && outcomes.some((outcome) => outcome.kind === kind),
  )
  return {
    counts: { probes: outcomes.length, judged: judged.length, errors: errors.length },
    falseRejects: mistakeRate([RIGHT]),
    falseAccepts: mistakeRate(wrongKinds),
    falseAcceptsByKind: Object.fromEntries(wrongKinds.map((kind) => [kind, mistakeRate([kind])])),
    ...agreementOf(judged.map(({ kind, accepted }) => [kind === RIGHT, accepted === true])),
    mistakes: judged.filter(isMistake),
    errors,
  }
}
