import { expect, test } from 'vitest'
import { readJsonLines, samplePath } from '../../support/bench-parts.ts'
import { startModel, verdict } from '../../support/model-server.ts'
import { createProject, openRun } from '../../support/project.ts'

const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')

async function importInto(project, args, env) {
  const { code, stdout, stderr } = await project.cli(['import', ...args, '--json'], env)
  expect([code, stderr]).toEqual([0, ''])
  return JSON.parse(stdout)
}

async function judge(project, benchmark, folder, env) {
  const replay = { MEMTRIAL_REPLAY: folder, MEMTRIAL_FROM: 'judge', ...env }
  const { code } = await project.vitest([`benches/${benchmark}`], replay)
  return { code, run: project.lastRun(benchmark) }
}

const QUIZ = {
  'benches/quiz/benchmark.js': `import { defineBenchmark } from 'memtrial'
export default defineBenchmark({ name: 'quiz', scenarios: [{
  id: 'ana',
  sessions: [{ turns: [{ role: 'user', text: 'I moved to Porto in 2022 with Rui.' }] }],
  questions: [
    { id: 'where', question: 'Where did Ana move?', answer: 'Porto' },
    { id: 'when', question: 'When did Ana move?', answer: '2022' },
    { id: 'who', question: 'Who moved with Ana?', answer: 'Rui' },
  ],
}] })`,
  'benches/quiz/quiz.eval.js': `import { describeBenchmark } from 'memtrial/vitest'
import benchmark from './benchmark.js'
await describeBenchmark(benchmark)`,
  'theirs.csv': 'id,answer\nwhere,Porto\nana/when,2019\nwhy,For work\n',
}

test('missing and unknown ids are reported, and stay so once judged', async () => {
  const project = createProject({ files: QUIZ })
  const args = ['quiz', 'theirs.csv']
  const whole = await importInto(project, args)
  expect(whole).toMatchObject({ imported: 2, missing: ['ana/who'], unknown: ['why'] })
  const incomplete = await judge(project, 'quiz', whole.folder)
  expect(incomplete.code).toBe(2)
  expect(incomplete.run.summary).toMatchObject({
    counts: { planned: 3, scored: 2, errors: 1 },
    problems: expect.arrayContaining([expect.stringContaining('--partial')]),
  })

  const partial = await importInto(project, [...args, '--partial'])
  const { code, run } = await judge(project, 'quiz', partial.folder)
  expect(code).toBe(0)
  expect(run.summary).toMatchObject({
    adapter: 'theirs',
    answerer: 'imported',
    metrics: { accuracy: { value: 0.5 }, contextTokens: { value: null } },
  })
  expect(run.manifest.imported.files).toEqual([{ name: 'theirs.csv', answerField: 'answer' }])
  expect(run.read('report.md')).toContain('no answer to 1 of 3 questions (ana/who)')
})

test('LongMemEval hypotheses are judged twice, and the two judgings compared', async () => {
  const model = await startModel()
  const project = createProject({ env: { ...model.env, MEMTRIAL_SPLIT: 'sample' } })
  const { default: items } = await import(samplePath('longmemeval', 'longmemeval_sample.json'))
  const rows = items.map(({ question_id }, index) => ({
    question_id,
    hypothesis: `guess-${index}.`,
  }))
  project.write('hypotheses.jsonl', jsonLines(rows))
  const { folder, missing } = await importInto(project, ['longmemeval', 'hypotheses.jsonl'])
  expect([missing, model.calls]).toEqual([[], []])

  const judgings = []
  for (const rejected of [/guess-0\./, /guess-[01]\./]) {
    model.judge = ({ prompt }) => verdict(!rejected.test(prompt))
    const { run } = await judge(project, 'longmemeval', folder, { MEMTRIAL_CACHE_MODE: 'refresh' })
    judgings.push(run.folder)
    expect(model.takeCounts()).toEqual({ answer: 0, judge: rows.length })
  }
  const { stdout } = await project.cli(['compare', ...judgings, '--json'])
  expect(JSON.parse(stdout).judgeAgreement).toMatchObject([
    { agreement: { count: rows.length - 1 }, flips: [{ answer: 'guess-1.' }] },
  ])
})

test('MemConflict results keep their memories, whose absence is not a miss', async () => {
  const personas = readJsonLines(samplePath('memconflict', 'Step4_4.jsonl'))
  const questions = personas
    .flatMap((persona) => persona.Full_Session_Chain)
    .flatMap((session) => session.Session_Questions ?? [])
  for (const question of questions) question.Model_Answer = question.answer
  const [first] = questions
  first.Retrieved_Memories = [
    { rank: 1, memory: first.answer, created_at: '2022-03-01', score: null },
  ]
  const project = createProject({ files: { 'results.jsonl': jsonLines(personas) } })

  const { folder, imported } = await importInto(project, ['memconflict', 'results.jsonl'])
  expect(imported).toBe(questions.length)
  expect(openRun(folder).records[0].memories).toEqual([
    { text: first.answer, time: '2022-03-01T00:00:00.000Z' },
  ])
  const { metrics, notes } = (await judge(project, 'memconflict', folder)).run.summary
  expect(metrics).toMatchObject({ accuracy: { value: 1 }, evidenceHit3: { value: 1, n: 1 } })
  expect(notes.join()).toContain('every answer equals its gold')
})

test.for([
  ['locomo', 'theirs.csv', /None of the answers.*rows like "where"/],
  ['memconflict', samplePath('memconflict', 'Step4_4.jsonl'), /no field named hypothesis/],
])(
  '%s refuses a file that is not its answers, and writes no run',
  async ([name, file, message]) => {
    const project = createProject({ files: QUIZ })
    const { code, stderr } = await project.cli(['import', name, file])
    expect([code, project.runs(name)]).toEqual([2, []])
    expect(stderr).toMatch(message)
  },
)
