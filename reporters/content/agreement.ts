import type { JudgeAgreement } from '../../src/analysis/compare/types.ts'
import { shorten } from '../../src/support/terminal-text.ts'
import { counted, formatInterval, formatValue, NO_VALUE } from '../text/numbers.ts'
import type { Table } from '../text/table.ts'

const MAX_TEXT_LENGTH = 300

export function describeAgreement(judging: JudgeAgreement, flipsShown: number): string {
  const { a, b, agreement, kappa, flips } = judging
  const rest = flips.length > flipsShown ? ` These are the first ${flipsShown}; JSON has all.` : ''
  return (
    `The judges of ${a} and ${b} agree on ${formatValue(agreement.value)} of ` +
    `${counted(agreement.n, 'answer')} (95% interval ${formatInterval(agreement.interval)}), ` +
    `kappa ${kappa?.toFixed(3) ?? 'undefined'}, with ${counted(flips.length, 'flip')}.${rest}`
  )
}

export function flipTable({ flips }: JudgeAgreement, flipsShown: number): Table {
  const head = ['Case', 'Accepted by', 'Question', 'Gold', 'Answer']
  const rows = flips
    .slice(0, flipsShown)
    .map(({ id, acceptedBy, question, gold, answer }) =>
      [id, acceptedBy, question, gold, answer].map((text) =>
        shorten(text ?? NO_VALUE, MAX_TEXT_LENGTH),
      ),
    )
  return { head, rows, textColumns: head.length }
}
