import { compareRuns } from '../../../src/analysis/compare/compare.ts'
import { usageOfCall } from '../../../src/contract/spend.ts'
import { BASELINE_CHECK, makeRecords, makeRun, THRESHOLD_CHECK } from './fixtures.ts'

/** Texts that mean something to a browser, Markdown, GitHub, a spreadsheet or a terminal. */
export const FOREIGN_TEXTS = [
  '</script><script>document.title="ran"</script>',
  '<!--<script>',
  '"><img src=x onerror="document.title=\'ran\'">',
  '</details></table><h1>big</h1>',
  'a | b \\| c',
  '@name #12 GH-3 :tada: www.example.com https://example.com me@example.com',
  '[link](x) ![picture](y) **bold** _slant_ `code` ~~gone~~ $x$ &amp;',
  '# heading',
  '1. item',
  '- [x] done',
  '---',
  '```',
  '=cmd()',
  '+1;@SUM(A1),"x"',
  '\u001b[2J\u001b]0;title\u0007\u009b31m red\r\b\u202e',
  '::error::stop',
  'first\n::set-output name=a::b\n  ::stop-commands::x',
  `${'long '.repeat(19)}::error::wrapped ${'x'.repeat(85)} ::error::again`,
  '##[error]old ##vso[task.complete]',
]

/** A run with `text` wherever a data set, a backend, a model or a user supplies one. */
export function runWithText(text, label = text) {
  const records = makeRecords(4, (index) => ({
    id: `${text}/${index}`,
    scenario: text,
    category: text,
    tags: [text],
    question: text,
    gold: text,
    answer: text,
    reason: text,
    doubt: text,
    details: { [text]: text },
    evidence: { turnIds: [text], sessionIds: [text] },
    nuggets: [{ text, reason: text, score: 0.5 }],
    memories: [{ text, time: text, validUntil: text, turnIds: [text], sessionId: text }],
    scores: { [text]: index % 2, contextTokens: 10 },
  }))
  const { manifest: plain } = makeRun()
  const run = makeRun({
    records,
    manifest: {
      benchmark: { name: text, title: text, credit: text },
      adapter: { name: text, label, version: text, options: { [text]: text }, traits: {} },
      fingerprint: { ...plain.fingerprint, judgeModel: label },
      servedModels: { answer: [text], judge: [text] },
      metrics: [{ name: text, label: text, kind: 'mean' }],
      headline: text,
      tags: [text],
    },
    summary: {
      run: text,
      benchmark: text,
      split: text,
      adapter: label,
      answerer: text,
      judgeModel: text,
      headline: text,
      complete: false,
      fallbacks: ['adapter'],
      problems: [text],
      notes: [text],
      backend: {
        calls: [{ model: text, stage: 'ingest', ...usageOfCall(null, 1) }],
        ingestUsdPerMillionTokens: 1,
        misses: [{ field: text, line: 1, earlier: text, now: text }],
      },
      errors: [{ stage: 'search', message: text, count: 1 }],
      gate: {
        status: 'failed',
        reason: text,
        thresholds: [{ ...THRESHOLD_CHECK, metric: text, group: text }],
        baseline: { ...BASELINE_CHECK, baseline: text, metric: text, lost: [records[0].id] },
      },
    },
  })
  const turns = [{ id: text, role: 'user', speaker: text, text }]
  const sessions = [{ id: text, time: text, annotations: [text], turns }]
  return { ...run, folder: label, conversations: [{ scenario: text, sessions }] }
}

export function comparisonWithText(text) {
  const rejudged = runWithText(text, `${text} again`)
  rejudged.records[0].correct = true
  return compareRuns([runWithText(text), rejudged])
}
