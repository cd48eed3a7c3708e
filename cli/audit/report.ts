import {
  counted,
  formatInterval,
  formatUsd,
  formatValue,
  NO_VALUE,
} from '../../reporters/text/plain.ts'
import { footnote, paragraph, screen, terminalTable } from '../../reporters/text/terminal.ts'
import type { Rate } from '../../src/analysis/stats/agreement.ts'
import { groupBy } from '../../src/support/collections.ts'
import { formatCount, shorten } from '../../src/support/terminal-text.ts'
import type { Audit } from './audit.ts'
import type { Outcome } from './tally.ts'

const MAX_TEXT_LENGTH = 180

export function formatAudit(audit: Audit): string {
  const { benchmark, split, judge, judgeModel, counts, kappa, mistakes } = audit
  const source = audit.probeFile ?? 'the data set'
  const rates: [string, Rate][] = [
    ['False rejects: right', audit.falseRejects],
    ...Object.entries(audit.falseAcceptsByKind).map(([kind, rate]): [string, Rate] => [
      `False accepts: ${kind}`,
      rate,
    ]),
    ['Agreement with the labels', audit.agreement],
  ]
  const examples = [...groupBy(mistakes, ({ kind }) => kind).values()].flatMap((same) =>
    same.slice(0, 1),
  )
  return screen([
    paragraph(
      `The ${judge} judge${judgeModel ? ` (${judgeModel})` : ''} of ${benchmark} (split ${split}), ` +
        `on ${counted(counts.probes, 'probe')} from ${source}`,
    ),
    terminalTable({ head: ['', 'Rate', '95% interval', 'Count', 'Of'], rows: rates.map(rowOf) }),
    paragraph(
      `Kappa ${kappa?.toFixed(3) ?? NO_VALUE}. Counted against the budget: ${formatUsd(audit.spentUsd)}.`,
    ),
    ...examples.map(exampleOf),
    [
      ...audit.notes,
      ...(mistakes.length > examples.length
        ? [`--json lists all ${formatCount(mistakes.length)} mistakes.`]
        : []),
    ].flatMap(footnote),
  ])
}

function rowOf([name, { value, interval, count, n }]: [string, Rate]): string[] {
  return [name, formatValue(value), formatInterval(interval), formatCount(count), formatCount(n)]
}

function exampleOf({ id, kind, accepted, question, gold, answer, reason }: Outcome): string[] {
  const line = (lead: string, text: string | null): string[] =>
    paragraph(shorten(text ?? NO_VALUE, MAX_TEXT_LENGTH), lead.padEnd(12))
  return [
    ...paragraph(`${accepted ? 'Accepted' : 'Rejected'}, though ${kind} (${id}):`),
    ...line('  Question', question),
    ...line('  Gold', gold),
    ...line('  Answer', answer),
    ...line('  Judge', reason),
  ]
}
