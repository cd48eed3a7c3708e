import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Case } from '../../benchmark/cases.ts'
import { goldText, scoreByBestGold } from '../../benchmark/golds.ts'
import type { Memory } from '../../contract/adapter.ts'
import type { Question } from '../../contract/benchmark.ts'
import type { CaseRecord, RankedPiece, Scores } from '../../contract/record.ts'
import type { Journal } from '../../results/journal.ts'
import { FILES, readConversations, readEntries, readRecords } from '../../results/run-folder.ts'
import { rankingScores } from '../../scoring/ranking.ts'
import { evidenceScores, textScores } from '../../scoring/standard.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { carriedOver, type Replay, withinTopK } from '../plan/replay.ts'
import type { Setup } from '../plan/setup.ts'

const SEED_BATCH = 1000

export const PENDING: CaseRecord['error'] = {
  stage: 'pending',
  message: 'The run ended before this case did.',
}

/** The record of a case that has not run yet. */
export function pendingRecord({ id, scenario, question }: Case): CaseRecord {
  const { category, tags, text, rubric, evidence, unanswerable, doubt } = question
  return {
    id,
    scenario: scenario.id,
    category,
    tags,
    question: text,
    gold: goldText(question),
    rubric,
    evidence,
    unanswerable,
    doubt,
    status: 'error',
    error: PENDING,
    answer: null,
    memories: null,
    correct: null,
    scores: {},
    timings: {},
    usage: {},
  }
}

/** Gives each case a record before anything runs, so that a killed run can still be reported. */
export function seedRecords(journal: Journal, cases: Case[], replay: Replay | undefined): void {
  if (replay) copyFromReplay(journal, cases, replay)
  const empty = replay ? cases.filter(({ id }) => !journal.records.has(id)) : cases
  for (let start = 0; start < empty.length; start += SEED_BATCH) {
    journal.records.put(...empty.slice(start, start + SEED_BATCH).map(pendingRecord))
  }
}

/** Copies what a replay keeps, so that the new folder stands alone. */
function copyFromReplay(journal: Journal, cases: Case[], replay: Replay): void {
  const contexts = join(replay.folder, 'contexts')
  if (existsSync(contexts)) cpSync(contexts, join(journal.folder, 'contexts'), { recursive: true })
  for (const conversation of readConversations(replay.folder)) {
    if (!journal.conversations.has(conversation.scenario)) journal.conversations.put(conversation)
  }
  const byId = new Map(cases.map((item) => [item.id, item]))
  // The other run of a sweep has not been tidied yet, and may have a torn line.
  const sources = replay.sweptTopK
    ? readEntries<CaseRecord>(join(replay.folder, FILES.records))
    : readRecords(replay.folder)
  for (const source of sources) {
    const item = byId.get(source.id)
    if (!item) continue
    const swept = source.sweptSearches?.[replay.sweptTopK ?? 0]
    const searched = swept ? { ...pendingRecord(item), ...swept } : withinTopK(source, replay)
    const kept = carriedOver(searched, replay.from)
    journal.records.put({ ...pendingRecord(item), ...kept })
  }
}

/** Whether the backend's part is done, so that the case can go on without a store. */
export function isSearched({ memories, memoriesFile, answer }: CaseRecord): boolean {
  return memories !== null || memoriesFile !== undefined || answer !== null
}

/** What an earlier attempt booked for an unfinished stage is booked again as its replies are recalled. */
export function withoutVerdict(record: CaseRecord): CaseRecord {
  const isAnswered = record.answer !== null
  const { searchMs, answerMs } = record.timings
  const flags = record.flags?.filter((flag) => !flag.startsWith('verdict-'))
  return Object.assign({}, record, {
    flags: flags?.length ? flags : undefined,
    judgeReplies: undefined,
    timings: isAnswered ? { searchMs, answerMs } : { searchMs },
    usage: isAnswered ? { answer: record.usage.answer } : {},
  })
}

export function retrievalScores(
  { protocol, settings }: Setup,
  question: Question,
  memories: Memory[],
  context: string,
  pieces?: RankedPiece[],
): Scores {
  if (question.task === 'list') return {}
  const topK = question.topK ?? settings.topK
  return Object.assign(
    rankingScores(pieces, { topK, cutoffs: settings.cutoffs }),
    evidenceScores(memories, question.evidence),
    { contextTokens: memories.length > 0 ? estimateTokens(context) : 0 },
    protocol.scoreRetrieval?.(question, memories, topK),
  )
}

/** The scores of an answer that need no judge. A chosen option has no wording to score. */
export function answerScores({ protocol }: Setup, question: Question, answer: string): Scores {
  return scoreByBestGold(question, (asked) => {
    const own = protocol.scoreAnswer?.(asked, answer)
    return { ...(!protocol.judgeless && textScores(answer, asked.gold, own?.f1)), ...own }
  })
}
