import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import benchmark from '../../benches/longmemeval/benchmark.ts'
import { scoreRanking, scoreSpanning } from '../../benches/longmemeval/retrieval.ts'
import { loadRecords, protocolOf, recordOf, user } from '../quick/benches/longmemeval/records.ts'
import { createProject } from '../support/project.ts'
import { loadPath, questionsOf } from '../support/scratch.ts'
import { readGolden, sharedPath } from './shared.ts'

const golden = readGolden('longmemeval-retrieval.jsonl')
const dataPath = (name) => sharedPath('datasets', 'longmemeval', name)
const sessionOf = (id) => id.split('_').slice(0, -1).join('_')

function expectedOf(row) {
  return [row.recall_all, row.recall_any, expect.closeTo(row.ndcg_any, 9)]
}

test("recall and NDCG equal upstream's in every row", () => {
  expect(golden).toHaveLength(387)
  for (const row of golden) {
    const byTurns = row.level === 'turn-to-session'
    const ranked = byTurns ? row.ranked_ids.map(sessionOf) : row.ranked_ids
    const ids = new Set(byTurns ? row.gold_ids.map(sessionOf) : row.gold_ids)
    const gold = { ids, units: ranked.filter((id) => ids.has(id)).length }
    const { recallAll, recallAny, ndcg } = (byTurns ? scoreSpanning : scoreRanking)(
      ranked,
      gold,
      row.k,
    )
    expect([recallAll, recallAny, ndcg], row.id).toEqual(expectedOf(row))
  }
})

test("from a real file and an adapter's hits, the benchmark reaches upstream's gold and scores", async () => {
  const questions = questionsOf(await loadPath(benchmark, dataPath('s-sample.json')))
  const rows = golden.filter(({ id }) => id.startsWith('real-'))
  expect(rows).toHaveLength(40)
  for (const row of rows) {
    const question = questions.find(({ id }) => row.id.startsWith(`real-${id}:`))
    const memories = row.ranked_ids
      .map((id) => id.replace('noans', 'answer'))
      .map((id) =>
        row.level === 'session'
          ? { sessionId: id }
          : { turnIds: [id.replace(/_(\d+)$/, ':$1:user')] },
      )
    const sessionRanking = row.level === 'turn-to-session' ? 'turns' : 'sessions'
    const { scoreRetrieval } = await protocolOf({ cutoffs: row.k, sessionRanking })
    const scores = scoreRetrieval(question, memories, 50)
    const level = row.level === 'turn' ? 'turn' : 'session'
    const found = ['RecallAll', 'RecallAny', 'Ndcg'].map(
      (name) => scores[`${level}${name}At${row.k}`],
    )
    expect(found, row.id).toEqual(expectedOf(row))
  }
})

test('all 500 real questions load, with 30 abstentions', async () => {
  const lines = readFileSync(dataPath('questions.jsonl'), 'utf8').trim().split('\n')
  const history = [['answer_1', '2023/05/20 (Sat) 10:00', [user('Hello.')]]]
  const questions = questionsOf(
    await loadRecords(...lines.map((line) => recordOf(history, JSON.parse(line)))),
  )
  const counts = benchmark.categories.map(
    (name) => questions.filter(({ category }) => category === name).length,
  )
  expect(counts).toEqual([70, 56, 30, 133, 133, 78])
  expect(questions.filter(({ unanswerable }) => unanswerable)).toHaveLength(30)
})

test.each([
  ['s-sample.json', 5],
  ['oracle-sample.json', 2],
  ['oracle-reassembled.json', 47],
])('%s runs end to end, with F1 and BLEU', async (name, n) => {
  const project = createProject({ env: { MEMTRIAL_DATASET: dataPath(name) } })
  const { code, output } = await project.vitest(['benches/longmemeval'])
  expect(code, output).toBe(0)
  const run = project.lastRun('longmemeval')
  expect(run.summary.metrics).toMatchObject({ accuracy: { n }, f1: { n }, bleu: { n } })
  expect(run.summary.metrics.sessionRecallAnyAt5.value).toBeGreaterThan(0.5)
  expect(run.lines('hypotheses.jsonl')).toHaveLength(n)
})
