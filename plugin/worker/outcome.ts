import type { TestContext } from 'vitest'
import { describeCause } from '../../src/analysis/diagnosis/cause.ts'
import type { Settings } from '../../src/config/schema.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { oneLine, shorten } from '../../src/support/terminal-text.ts'
import { renderContext } from '../../src/text/render.ts'
import { CASE_ERROR, WRONG_ANSWER } from '../channel.ts'

// Every character here crosses to the main process and into the UI; the rest is in the run folder.
const SHOWN_MEMORIES = 3
const MAX_LINE = 240
const MAX_TEXT = 1000

/** Makes a case green, red or skipped, with what a person needs to see why. */
export async function showOutcome(
  record: CaseRecord,
  context: TestContext,
  settings: Settings,
): Promise<void> {
  const { error, answer, reason, nuggets, scores } = record
  if (error?.stage === 'pending') context.skip(error.message)
  if (error) throw errorOf(CASE_ERROR, `No score (${error.stage} stage). ${oneLine(error.message)}`)

  const expected = brief(expectationOf(record), MAX_TEXT)
  const actual = brief(answer ?? '(no answer: the memories themselves are graded)', MAX_TEXT)
  const nuggetLines = nuggets?.map(({ score, text, reason }) =>
    brief(`${score}: ${text} (${reason})`, 2 * MAX_LINE),
  )
  const shown =
    record.correct === null
      ? { scores }
      : { gold: expected, answer: actual, reason: reason && brief(reason), nuggets: nuggetLines }
  Object.assign(context.task.meta, { memtrial: shown })
  if (record.correct !== false) return

  const explanation = explain(record, nuggetLines ?? [])
  if (settings.wrongAnswers === 'fail') {
    // Vitest's own diff goes letter by letter, which is slow and says nothing about two answers.
    const diff = `\n- Expected: ${expected}\n+ Received: ${actual}`
    const comparison = { expected, actual, diff, showDiff: false }
    throw Object.assign(errorOf(WRONG_ANSWER, explanation), comparison)
  }
  await context.annotate(
    `Wrong answer. Expected: ${expected}\nReceived: ${actual}\n${explanation}`,
    'warning',
  )
}

function brief(text: string, maxLength = MAX_LINE): string {
  return shorten(oneLine(text), maxLength)
}

function expectationOf({ gold, rubric, unanswerable }: CaseRecord): string {
  return gold ?? rubric?.join('; ') ?? (unanswerable ? '(that the history does not tell)' : '')
}

function explain(record: CaseRecord, nuggetLines: string[]): string {
  const { question, reason, cause, doubt, memories, memoryCount = 0 } = record
  const top =
    memories?.slice(0, SHOWN_MEMORIES).map((memory) => ({ ...memory, text: brief(memory.text) })) ??
    []
  const lines = [
    `Question: ${brief(question, MAX_TEXT)}`,
    reason && `Judge: ${brief(reason, MAX_TEXT)}`,
    ...nuggetLines.map((line) => `Nugget ${line}`),
    cause && `Cause: ${describeCause(cause)}`,
    doubt && brief(doubt),
    top.length > 0 ? `Top memories, of ${memoryCount}:` : `Memories: ${memoryCount}`,
    ...(top.length > 0 ? renderContext(top).split('\n').map(oneLine) : []),
  ]
  return lines.filter(Boolean).join('\n')
}

/** A real `Error` takes far longer to make, and for Vitest to copy. */
function errorOf(name: string, message: string): Error {
  return { name, message, stack: '' }
}
