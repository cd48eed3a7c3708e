import type { SlimRecord } from '../../contract/record.ts'
import { agreementOf } from '../stats/agreement.ts'
import type { JudgeAgreement } from './types.ts'

export interface LabelledRecords {
  label: string
  records: readonly SlimRecord[]
}

/** How far two runs' verdicts agree, on the questions that both judged and answered alike. */
export function judgeAgreement(a: LabelledRecords, b: LabelledRecords): JudgeAgreement {
  const others = new Map(b.records.filter(isJudged).map((record) => [record.id, record]))
  const shared = a.records.filter(isJudged).flatMap((record) => {
    const other = others.get(record.id)
    const alike = other?.answer === record.answer && other.question === record.question
    return alike ? { record, verdicts: [record.correct, other.correct] as const } : []
  })
  const flips = shared
    .filter(({ verdicts: [first, second] }) => first !== second)
    .map(({ record: { id, question, gold, answer, correct } }) => ({
      id,
      question,
      gold,
      answer,
      acceptedBy: correct ? a.label : b.label,
    }))
  return { a: a.label, b: b.label, ...agreementOf(shared.map((pair) => pair.verdicts)), flips }
}

export function isJudged(record: SlimRecord): record is SlimRecord & { correct: boolean } {
  return record.status === 'scored' && record.correct !== null && record.answer !== null
}
