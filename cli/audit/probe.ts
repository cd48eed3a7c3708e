import type { Question } from '../../src/contract/benchmark.ts'

/** The kind of probe that a judge should accept. It should reject every other kind. */
export const RIGHT = 'right'
export const KINDS = [RIGHT, 'specific-wrong', 'vague', 'wrong'] as const
export type Kind = (typeof KINDS)[number]

/** An answer whose verdict is known beforehand. */
export interface Probe {
  id: string
  kind: Kind
  question: Question
  answer: string
}
