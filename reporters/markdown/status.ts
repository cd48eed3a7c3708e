import type { Manifest } from '../../src/contract/manifest.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { formatCount, shorten } from '../../src/support/terminal-text.ts'
import { gateStory, type Tone } from '../content/gate.ts'
import { intervalCell, labelOf, measuredMetrics, measurementOf } from '../content/metrics.ts'
import { describeCounts, describeErrors, notesOf, setupOf } from '../content/run.ts'
import { joinBlocks, markdownList, markdownText } from '../text/markdown.ts'
import { formatValue } from '../text/plain.ts'

const MAX_ERROR_LENGTH = 400
const MARKS: Record<Tone, string> = { good: '✅ ', bad: '❌ ', doubtful: '⚠️ ', neutral: '' }

/** The headline, and all that a reader must know to trust it. */
export function overview(summary: Summary, manifest: Manifest): string {
  const errors = describeErrors(summary).map((error) => shorten(error, MAX_ERROR_LENGTH))
  return joinBlocks([
    headline(summary, manifest),
    markdownText([describeCounts(summary), ...setupOf(summary)].join(' · ')),
    summary.complete ? '' : `${MARKS.bad}**The run is incomplete, so its scores are not final.**`,
    markdownList([...summary.problems, ...errors, ...notesOf(summary)]),
  ])
}

function headline(summary: Summary, manifest: Manifest): string {
  const [spec] = measuredMetrics(summary, manifest)
  if (!spec) return '**No scores.**'
  const measurement = measurementOf(summary, spec)
  const score = markdownText(`${labelOf(spec)}: ${formatValue(measurement.value, spec)}`)
  const facts = [
    measurement.interval && `95% interval ${intervalCell(measurement, spec)}`,
    `n = ${formatCount(measurement.n)}`,
  ]
  return `**${score}** (${markdownText(facts.filter(Boolean).join(', '))})`
}

export function gateBlock(summary: Summary): string {
  const { title, tone, subject, checks, remarks, reason } = gateStory(summary)
  const items = checks.map(
    ({ verdict, text, details }) =>
      `- **${verdict}**: ${markdownText([`${text}.`, ...details].join(' '))}`,
  )
  return joinBlocks([
    `${MARKS[tone]}**${title}:** ${markdownText(subject)}`,
    items.join('\n'),
    ...remarks.map(markdownText),
    ...(reason?.split('\n') ?? []).map(markdownText),
  ])
}
