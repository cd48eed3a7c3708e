import type { CaseRecord, Manifest } from '../../src/contract/record.ts'
import type { Summary } from '../../src/contract/summary.ts'
import type { Conversation } from '../../src/results/run-folder.ts'
import { titleOf } from '../content/run.ts'
import { html } from '../text/html.ts'
import { conversationBrowser, questionBrowser } from './browsers.ts'
import { describeLimit, type Omissions } from './budget.ts'
import { createCaseWriter } from './cases.ts'
import { createConversationWriter, type EvidenceIndex, noteEvidence } from './conversations.ts'
import { details } from './details.ts'
import { frame, hint } from './document.ts'
import { overview } from './overview.ts'

export interface HtmlReport {
  summary: Summary
  manifest: Manifest
  records: Iterable<CaseRecord>
  /** Empty where they may not be passed on. */
  conversations: Iterable<Conversation>
}

/** report.html, in parts. It reads the records once, and then the conversations. */
export function* formatHtml({
  summary,
  manifest,
  records,
  conversations,
}: HtmlReport): Iterable<string> {
  const [start, end] = frame({
    title: titleOf(summary, manifest),
    links: {
      scores: 'Scores',
      questions: 'Questions',
      conversations: 'Conversations',
      details: 'Details',
    },
    styles: ['browsers.css'],
    page: 'report',
  })
  yield start
  yield html`${overview(summary, manifest)}${questionBrowser(summary)}`.markup

  const omissions: Omissions = { questions: 0, memories: 0, sessions: 0, cutTexts: 0 }
  const evidence: EvidenceIndex = new Map()
  const writeCase = createCaseWriter(summary, omissions)
  yield* dataBlock('case-data', records, (record) => {
    noteEvidence(evidence, record)
    return writeCase(record)
  })
  const writeConversation = createConversationWriter(evidence, omissions)
  const count = yield* dataBlock('conversation-data', conversations, writeConversation)

  yield html`${conversationBrowser(count, evidence.size)}
    ${details(summary, manifest)}
    <footer>${hint(manifest.benchmark.credit)}${hint(describeLimit(omissions))}</footer>`.markup
  yield end
}

/** A JSON array in a script element. Returns its length. */
function* dataBlock<Item>(
  id: string,
  items: Iterable<Item>,
  write: (item: Item) => string | undefined,
): Generator<string, number> {
  let count = 0
  yield `\n<script type="application/json" id="${id}">[`
  for (const item of items) {
    const json = write(item)
    if (json === undefined) continue
    yield `${count === 0 ? '' : ','}\n${json}`
    count += 1
  }
  yield ']</script>\n'
  return count
}
