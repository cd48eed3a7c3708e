// A case as Vitest UI shows it. The UI neither wraps lines nor renders Markdown.
import wrapAnsi from 'wrap-ansi'
import type { CaseRecord } from '../../src/contract/record.ts'
import { redactData } from '../../src/support/redact.ts'
import { oneLine, shorten } from '../../src/support/terminal-text.ts'
import { renderContext } from '../../src/text/render.ts'
import { expectationOf, nuggetLines } from './outcome.ts'

// What fits into the UI's pane in a window of 1280 pixels.
const SHEET_COLUMNS = 94
const LABEL_COLUMNS = 10
const SHOWN_HITS = 10
const MAX_QUOTE = 300
const MAX_TEXT = 1500

export function sheetOf(record: CaseRecord): string {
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
    ...section('Missed', missedLines(record)),
    ...section('Hits', hitLines(record)),
  ].join('\n')
}

function section(label: string, texts: (string | null | undefined)[]): string[] {
  return texts
    .flatMap((text) => (text ? shorten(oneLine(text), MAX_TEXT) : []))
    .flatMap((text) => wrapAnsi(text, SHEET_COLUMNS - LABEL_COLUMNS, { hard: true }).split('\n'))
    .map((line, index) => (index === 0 ? label : '').padEnd(LABEL_COLUMNS) + line)
}

function missedLines({ pieces = [], quotes = [] }: CaseRecord): string[] {
  return pieces
    .filter(({ rank }) => rank === undefined)
    .map(({ id }) => {
      const quote = quotes.find(({ turnId }) => turnId === id)
      if (!quote?.text) return id
      const said = [quote.speaker, redactData(quote.text)].filter(Boolean).join(': ')
      return `${id} ${shorten(said, MAX_QUOTE)}`
    })
}

function hitLines({ memories, memoryCount, evidenceHits = [] }: CaseRecord): string[] {
  if (!memories?.length) return memoryCount === undefined ? [] : [`${memoryCount} memories`]
  const shown = memories.slice(0, SHOWN_HITS).map((memory, index) => {
    const mark = evidenceHits.includes(index) ? '(evidence) ' : ''
    return { ...memory, text: mark + shorten(oneLine(memory.text), MAX_QUOTE) }
  })
  const rest = memories.length - shown.length
  return [...renderContext(shown).split('\n'), rest > 0 ? `And ${rest} more in the report.` : '']
}
