import type { BaselineChange } from '../../src/analysis/compare/baseline-change.ts'
import type { Manifest } from '../../src/contract/manifest.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import type { Conversation } from '../../src/results/run-folder.ts'
import { inertJson } from '../../src/support/terminal-text.ts'
import { titleOf } from '../content/run.ts'
import { html } from '../text/html.ts'
import { conversationBrowser, questionBrowser } from './browsers.ts'
import { describeLimit, noOmissions, type Omissions, PART_BYTES } from './budget.ts'
import { createCaseWriter, shortScores } from './cases.ts'
import { createConversationWriter, type EvidenceIndex, noteEvidence } from './conversations.ts'
import type { PageBaseline } from './data.ts'
import { details } from './details.ts'
import { dataBlock, frame, hint } from './document.ts'
import { overview } from './overview.ts'

export interface HtmlReport {
  summary: Summary
  manifest: Manifest
  records: Iterable<CaseRecord>
  /** Empty where they may not be passed on. */
  conversations: Iterable<Conversation>
  change?: BaselineChange
}

/** report.html, in parts. It reads the records once, and then the conversations. */
export function* formatHtml({
  summary,
  manifest,
  records,
  conversations,
  change,
}: HtmlReport): Iterable<string> {
  const [start, end] = frame({
    title: titleOf(summary, manifest),
    links: {
      scores: 'Scores',
      questions: 'Questions',
      conversations: 'Conversations',
      details: 'Details',
    },
    styles: ['browsers.css', 'lines.css'],
    page: 'report',
  })
  yield start
  yield html`${overview(summary, manifest, change)}${questionBrowser(summary)}`.markup

  const omissions = noOmissions()
  const { gained = [], lost = [] } = summary.gate.baseline ?? {}
  const flips = new Map([
    ...gained.map((id) => [id, 'better'] as const),
    ...lost.map((id) => [id, 'worse'] as const),
  ])
  const evidence: EvidenceIndex = new Map()
  const writeCase = createCaseWriter({
    cases: summary.counts.planned,
    bytes: PART_BYTES,
    omissions,
    flips,
  })
  yield* dataBlock('case-data', records, (record) => {
    noteEvidence(evidence, record)
    return writeCase(record)
  })
  if (change) yield* baselineData(change, omissions)
  const writeConversation = createConversationWriter(evidence, omissions)
  const count = yield* dataBlock('conversation-data', conversations, writeConversation)

  yield html`${conversationBrowser(count, evidence.size)}
    ${details(summary, manifest)}
    <footer>${hint(manifest.benchmark.credit)}${hint(describeLimit(omissions))}</footer>`.markup
  yield end
}

function* baselineData(change: BaselineChange, omissions: Omissions): Iterable<string> {
  const { scoreNames, scores, records } = change
  const baseline: PageBaseline = {
    scoreNames,
    scores: Array.from(scores, ([id, values]) => [id, shortScores(values)]),
  }
  yield* dataBlock('baseline', [baseline], inertJson)
  const write = createCaseWriter({ cases: records.size, bytes: PART_BYTES / 2, omissions })
  yield* dataBlock('baseline-data', records.values(), write)
}
