import type { Comparison } from '../src/analysis/compare/types.ts'
import { readRecords } from '../src/results/run-folder.ts'
import { inertJson } from '../src/support/terminal-text.ts'
import { comparisonCsv } from './comparison/csv.ts'
import { comparisonHtml } from './comparison/html.ts'
import { comparisonMarkdown } from './comparison/markdown.ts'
import { comparisonScreen } from './comparison/terminal.ts'

export const COMPARISON_FORMATS = ['terminal', 'markdown', 'json', 'csv', 'html'] as const
export type ComparisonFormat = (typeof COMPARISON_FORMATS)[number]

const FORMATTERS: Record<ComparisonFormat, (comparison: Comparison, folder: string) => string> = {
  terminal: comparisonScreen,
  markdown: comparisonMarkdown,
  json: (comparison) => inertJson(comparison, 2),
  csv: comparisonCsv,
  html: (comparison, folder) => comparisonHtml(comparison, folder, readRecords),
}

/** Every format ends with one line break. Its links to the runs' reports start from `folder`. */
export function formatComparison(
  comparison: Comparison,
  format: ComparisonFormat,
  folder = '.',
): string {
  return `${FORMATTERS[format](comparison, folder).trimEnd()}\n`
}
