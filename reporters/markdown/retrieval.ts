import type { MetricSpec } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import { groupTable, selectedGroups } from '../content/metrics.ts'
import {
  BREAKDOWN_KEY,
  breakdownTable,
  CURVE_KEY,
  curveTable,
  depthTable,
  describeProbe,
  probeAdvice,
} from '../content/retrieval.ts'
import { markdownTable, markdownText, section } from '../text/markdown.ts'

export function retrievalSection(summary: Summary, ranking: MetricSpec[]): string {
  if (!summary.retrieval) return ''
  const { curve } = summary.retrieval
  const curves = markdownTable(curveTable('Context tokens', [{ label: 'textRecall', curve }]))
  return section(
    'Retrieval',
    markdownTable(groupTable('Category', selectedGroups(summary.categories), ranking)),
    curves,
    curves && CURVE_KEY,
    markdownTable(breakdownTable(summary)),
    BREAKDOWN_KEY,
    markdownTable(depthTable(summary)),
    ...[...describeProbe(summary), ...probeAdvice(summary)].map(markdownText),
  )
}
