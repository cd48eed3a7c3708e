import { splits } from '../../datasets/catalogue/longmemeval.ts'
import type { Dataset, LoadContext, Question } from '../../src/contract/benchmark.ts'
import { indexItems } from '../../src/data/items.ts'
import { resolveDataFile } from '../../src/data/paths.ts'
import { countCharacters } from '../../src/text/tokens.ts'
import { historyOf, type QuestionRecord, recordSchema } from './record.ts'

const INDEX_VERSION = 1

export async function load({ split, path, files, cacheDir }: LoadContext): Promise<Dataset<null>> {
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
  return {
    hash,
    scenarios: entries.map(({ question, sessionCount, characters }, position) => ({
      id: question.id,
      speakers: ['user', 'assistant'],
      steps: [{ sessionCount, questions: [question] }],
      characters,
      sessions: () => historyOf(read(position)).sessions,
    })),
    notes: emptySessions > 0 ? [`Sessions without text, left out: ${emptySessions}.`] : [],
    shareable: split !== 'custom',
  }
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
