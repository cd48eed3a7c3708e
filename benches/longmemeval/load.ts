import { splits } from '../../datasets/catalogue/longmemeval.ts'
import type { Audited } from '../../src/benchmark/golds.ts'
import type { Dataset, LoadContext, Question } from '../../src/contract/benchmark.ts'
import { indexItems } from '../../src/data/items.ts'
import { resolveDataFile } from '../../src/data/paths.ts'
import { countCharacters } from '../../src/text/tokens.ts'
import { historyOf, type QuestionRecord, recordSchema } from './record.ts'

const INDEX_VERSION = 1

/** Golds of the cleaned files that were reported wrong in upstream's tracker. */
const DOUBTS: Record<string, { gold: string; why: string; report: number }> = {
  '370a8ff4': { gold: '15', why: 'the two dates are 81 days apart, under 12 weeks', report: 19 },
  gpt4_88806d6e: { gold: 'Tom', why: 'it names the wrong person as met first', report: 40 },
  '9aaed6a3': {
    gold: '$0.75',
    why: 'the purchase was a week before the day asked about',
    report: 50,
  },
  gpt4_f420262d: {
    gold: 'American Airlines',
    why: 'the session that tells of the flight is of another day',
    report: 50,
  },
}
const TRACKER = 'https://github.com/xiaowu0162/LongMemEval/issues'

export async function load({
  split,
  path,
  files,
  cacheDir,
}: LoadContext): Promise<Dataset<Audited>> {
  const file = path
    ? await resolveDataFile(path, ['longmemeval*.{json,jsonl}', '*.{json,jsonl}'])
    : await files.get(splits[split as keyof typeof splits][0])
  const { hash, entries, read } = await indexItems({
    path: file,
    cacheDir,
    schema: recordSchema,
    version: INDEX_VERSION,
    describe,
  })
  const emptySessions = entries.reduce((sum, entry) => sum + entry.emptySessions, 0)
  const audited = !path || entries.some(({ question }) => Object.hasOwn(DOUBTS, question.id))
  return {
    hash,
    scenarios: entries.map(({ question, sessionCount, characters }, position) => ({
      id: question.id,
      speakers: ['user', 'assistant'],
      steps: [
        { sessionCount, questions: [{ ...question, doubt: doubtOf(question), data: { audited } }] },
      ],
      characters,
      sessions: () => historyOf(read(position)).sessions,
    })),
    notes: emptySessions > 0 ? [`Sessions without text, left out: ${emptySessions}.`] : [],
    shareable: split !== 'custom',
  }
}

/** A gold that an edition has corrected is not the one that was doubted. */
function doubtOf({ id, gold }: Question): string | undefined {
  const doubt = DOUBTS[id]
  if (doubt?.gold !== gold) return undefined
  return `The gold answer is reported wrong: ${doubt.why} (${TRACKER}/${doubt.report}).`
}

function describe(record: QuestionRecord) {
  const { sessions, evidenceTurnIds: turnIds } = historyOf(record)
  const sessionIds = sessions
    .map(({ id }) => id)
    .filter((id) => record.answer_session_ids.includes(id))
  const question: Question<null> = {
    id: record.question_id,
    category: record.question_type,
    text: record.question,
    time: record.question_date,
    gold: record.answer,
    // Abstention is no type of its own: such a question also counts in its type.
    ...(record.question_id.includes('_abs')
      ? { unanswerable: true, tags: ['abstention'] }
      : { evidence: { sessionIds, ...(turnIds.length > 0 && { turnIds }) } }),
    data: null,
  }
  return {
    question,
    sessionCount: sessions.length,
    emptySessions: record.haystack_sessions.length - sessions.length,
    characters: countCharacters(sessions),
  }
}
