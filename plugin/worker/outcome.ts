import { join, sep } from 'node:path'
import type { TestContext } from 'vitest'
import { describeQueries } from '../../reporters/content/queries.ts'
import type { Settings } from '../../src/config/schema.ts'
import type { CaseRecord } from '../../src/contract/record.ts'
import { codeRoot } from '../../src/support/package.ts'
import { oneLine, shorten } from '../../src/support/terminal-text.ts'
import { renderContext } from '../../src/text/render.ts'
import { CASE_ERROR, WRONG_ANSWER } from '../channel.ts'

// Every character here crosses to the main process; the rest is in the run folder.
const SHOWN_MEMORIES = 3
const MAX_LINE = 240
const MAX_TEXT = 1000

export interface OutcomeOptions {
  settings: Settings
  /** The whole of a case as text, where Vitest UI will show it. */
  sheetOf?(record: CaseRecord): string
}

/** Makes a case green, red or skipped, with what a person needs to see why. */
export async function showOutcome(
  record: CaseRecord,
  context: TestContext,
  { settings, sheetOf }: OutcomeOptions,
): Promise<void> {
  const { error, answer, reason, scores } = record
  if (error?.stage === 'pending') context.skip(error.message)
  if (error) {
    const message = `No score (${error.stage} stage). ${oneLine(error.message)}`
    throw { ...errorOf(CASE_ERROR, message), stack: stackOf(Object(error).cause) }
  }

  const expected = brief(expectationOf(record), MAX_TEXT)
  const actual = brief(answer ?? '(no answer: the memories themselves are graded)', MAX_TEXT)
  const isRed = record.correct === false && settings.wrongAnswers === 'fail'
  const sheet = sheetOf?.(record)
  if (sheet && isRed) throw errorOf(WRONG_ANSWER, `\n${sheet}`)

  const nuggets = nuggetLines(record)
  const shown =
    record.correct === null
      ? { scores }
      : { gold: expected, answer: actual, reason: reason && brief(reason), nuggets }
  Object.assign(context.task.meta, { memtrial: sheet ?? shown })
  if (record.correct !== false) return

  if (isRed) {
    // Vitest's own diff goes letter by letter, which is slow and says nothing about two answers.
    const diff = `\n- Expected: ${expected}\n+ Received: ${actual}`
    throw { expected, actual, diff, showDiff: false, ...errorOf(WRONG_ANSWER, explain(record)) }
  }
  const comparison = `Wrong answer. Expected: ${expected}\nReceived: ${actual}`
  await context.annotate(sheet ? comparison : `${comparison}\n${explain(record)}`, 'warning')
}

function brief(text: string, maxLength = MAX_LINE): string {
  return shorten(oneLine(text), maxLength)
}

export function expectationOf({ gold, rubric, unanswerable }: CaseRecord): string {
  return gold ?? rubric?.join('; ') ?? (unanswerable ? '(that the history does not tell)' : '')
}

export function nuggetLines({ nuggets }: CaseRecord): string[] | undefined {
  return nuggets?.map(({ score, text, reason }) =>
    brief(`[score ${score} of 1] ${text} (${reason})`, 2 * MAX_LINE),
  )
}

function explain(record: CaseRecord): string {
  const { question, reason, doubt, memories, memoryCount = 0 } = record
  const top =
    memories?.slice(0, SHOWN_MEMORIES).map((memory) => ({ ...memory, text: brief(memory.text) })) ??
    []
  const lines = [
    `Question: ${brief(question, MAX_TEXT)}`,
    reason && `Judge: ${brief(reason, MAX_TEXT)}`,
    ...(nuggetLines(record) ?? []).map((line) => `Nugget ${line}`),
    doubt && brief(doubt),
    ...describeQueries(record),
    top.length > 0 ? `Top memories, of ${memoryCount}:` : `Memories: ${memoryCount}`,
    ...(top.length > 0 ? renderContext(top).split('\n').map(oneLine) : []),
  ]
  return lines.filter(Boolean).join('\n')
}

/** A real `Error` takes far longer to make, and for Vitest to copy. */
function errorOf(name: string, message: string): Error {
  return { name, message, stack: '' }
}

/** The frames of the error that began it all, which Vitest maps to the adapter's source. */
function stackOf(error: unknown): string {
  if (!(error instanceof Error)) return ''
  const frames = error.stack?.match(/^\s+at .*$/gm) ?? []
  const own = frames.filter((frame) => !/node_modules|node:/.test(frame) && !isCoreFrame(frame))
  return stackOf(error.cause) || own.join('\n')
}

function isCoreFrame(frame: string): boolean {
  return ['src', 'plugin'].some((folder) => frame.includes(join(codeRoot, folder, sep)))
}
