import { formatCount, shorten } from '../../src/support/terminal-text.ts'
import { counted } from '../text/plain.ts'

const MEGABYTE = 1_000_000
/** For each of the three parts: questions, memories and conversations. */
export const PART_BYTES = 10 * MEGABYTE
const MAX_TEXT_LENGTH = 8000

/** What did not fit. */
export interface Omissions {
  questions: number
  memories: number
  sessions: number
  cutTexts: number
}

export function noOmissions(): Omissions {
  return { questions: 0, memories: 0, sessions: 0, cutTexts: 0 }
}

export interface Allowance {
  /** Adds the next taker's equal share to what the earlier ones left. */
  grant(): void
  /** Whether that many bytes fit. If so, they are paid for. */
  spend(bytes: number): boolean
}

/** Shares a part among takers that arrive one by one, so that the first cannot use it up. */
export function createAllowance(takers: number, total = PART_BYTES): Allowance {
  let ungranted = total
  let available = 0
  return {
    grant() {
      const share = Math.min(ungranted, total / Math.max(1, takers))
      ungranted -= share
      available += share
    },
    spend(bytes) {
      if (bytes > available) return false
      available -= bytes
      return true
    },
  }
}

export function cut(text: string, omissions: Omissions): string {
  if (text.length > MAX_TEXT_LENGTH) omissions.cutTexts += 1
  return shorten(text, MAX_TEXT_LENGTH)
}

export function describeLimit(omissions: Omissions): string {
  const part = PART_BYTES / MEGABYTE
  const limit =
    `Size limit: about ${3 * part} MB, or ${part} MB each of questions, memories and ` +
    `conversations, and ${formatCount(MAX_TEXT_LENGTH)} characters a text. Beyond it this file ` +
    'leaves out the last questions, the lowest-ranked memories, and sessions, first those ' +
    'without evidence. The scores always cover every case.'
  return `${limit} ${describeOmissions(omissions) ?? 'Nothing is left out for size here.'}`
}

export function describeOmissions(omissions: Omissions): string | undefined {
  const { questions, memories, sessions, cutTexts } = omissions
  const missing = [
    questions > 0 && counted(questions, 'question'),
    memories > 0 && counted(memories, 'retrieved memory', 'retrieved memories'),
    sessions > 0 && counted(sessions, 'session'),
    cutTexts > 0 && `the end of ${counted(cutTexts, 'long text')}`,
  ].filter(Boolean)
  if (missing.length === 0) return undefined
  return `Left out here: ${missing.join(', ')}. records.jsonl has every case in full.`
}
