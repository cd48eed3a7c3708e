// A case as Vitest UI shows it. The UI neither wraps lines nor renders Markdown.
import wrapAnsi from 'wrap-ansi'
import type { Case } from '../../src/benchmark/cases.ts'
import type { Memory } from '../../src/contract/adapter.ts'
import type { Scenario } from '../../src/contract/benchmark.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { redactData } from '../../src/support/redact.ts'
import { oneLine, shorten } from '../../src/support/terminal-text.ts'
import { renderContext, withSpeaker } from '../../src/text/render.ts'
import { type CaseSheet, expectationOf, nuggetLines } from './outcome.ts'

// What fits into the UI's pane in a window of 1280 pixels.
const SHEET_COLUMNS = 94
const LABEL_COLUMNS = 10
const SHOWN_HITS = 10
const MAX_QUOTE = 300
const MAX_TEXT = 1500

export function createCaseSheet(): CaseSheet {
  const quotes = new Map<Scenario, Promise<Map<string, string>>>()

  return async ({ scenario }: Case, record) => {
    const quoting = quotes.get(scenario) ?? quoteEvidence(scenario)
    quotes.set(scenario, quoting)
    const { question, answer, reason, doubt, scores } = record
    const numbers = Object.entries(scores)
      .toSorted(([a], [b]) => Number(b === 'accuracy') - Number(a === 'accuracy'))
      .map(([name, value]) => `${name}=${Number(value.toFixed(2))}`)
    return [
      ...section('Question', [question]),
      ...section('Answer', [answer]),
      ...section('Gold', [expectationOf(record), doubt]),
      ...section('Scores', [numbers.join(' ')]),
      ...section('Judge', [reason]),
      ...section('Nuggets', nuggetLines(record) ?? []),
      ...section('Missed', missedLines(record, await quoting)),
      ...section('Hits', hitLines(record)),
    ].join('\n')
  }
}

function section(label: string, texts: (string | null | undefined)[]): string[] {
  return texts
    .flatMap((text) => (text ? shorten(oneLine(text), MAX_TEXT) : []))
    .flatMap((text) => wrapAnsi(text, SHEET_COLUMNS - LABEL_COLUMNS, { hard: true }).split('\n'))
    .map((line, index) => (index === 0 ? label : '').padEnd(LABEL_COLUMNS) + line)
}

/** The text of each turn that is some question's evidence. The rest of the history is let go. */
async function quoteEvidence(scenario: Scenario): Promise<Map<string, string>> {
  const questions = scenario.steps.flatMap((step) => step.questions)
  const wanted = new Set(questions.flatMap(({ evidence }) => evidence?.turnIds ?? []))
  const turns = wanted.size > 0 ? (await scenario.sessions()).flatMap(({ turns }) => turns) : []
  return new Map(
    turns
      .filter(({ id }) => wanted.has(id))
      .map((turn) => [turn.id, shorten(redactData(withSpeaker(turn)), MAX_QUOTE)]),
  )
}

function evidenceIn({ turnIds = [], sessionId }: Memory, { evidence }: CaseRecord): string[] {
  if (evidence?.turnIds?.length) return evidence.turnIds.filter((id) => turnIds.includes(id))
  return evidence?.sessionIds?.filter((id) => id === sessionId) ?? []
}

function missedLines(record: CaseRecord, quotes: Map<string, string>): string[] {
  const { evidence, memories, trace } = record
  if (!memories || trace?.retrieved === 1) return []
  const found = new Set(memories.flatMap((memory) => evidenceIn(memory, record)))
  const wanted = evidence?.turnIds?.length ? evidence.turnIds : (evidence?.sessionIds ?? [])
  return wanted
    .filter((id) => !found.has(id))
    .map((id) => (quotes.has(id) ? `${id} ${quotes.get(id)}` : `session ${id}`))
}

function hitLines(record: CaseRecord): string[] {
  const { memories, memoryCount } = record
  if (!memories?.length) return memoryCount === undefined ? [] : [`${memoryCount} memories`]
  const shown = memories.slice(0, SHOWN_HITS).map((memory) => {
    const mark = evidenceIn(memory, record).length > 0 ? '(evidence) ' : ''
    return { ...memory, text: mark + shorten(oneLine(memory.text), MAX_QUOTE) }
  })
  const rest = memories.length - shown.length
  return [...renderContext(shown).split('\n'), rest > 0 ? `And ${rest} more in the report.` : '']
}
