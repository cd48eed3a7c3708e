import { describe, expect, test } from 'vitest'
import custom from '../../../benches/custom/benchmark.ts'
import { doubtFinderOf } from '../../../benches/locomo/audit.ts'
import locomo from '../../../benches/locomo/benchmark.ts'
import { scoreByBestGold } from '../../../src/benchmark/golds.ts'
import { textScores } from '../../../src/scoring/standard.ts'
import { loadPath, questionsOf, scratchFile, scriptedJudge } from '../../support/scratch.ts'

const question = 'What colour is the kayak?'
const conversation = {
  speaker_a: 'Ana',
  speaker_b: 'Rui',
  session_1_date_time: '2024-03-15',
  session_1: [{ speaker: 'Ana', dia_id: 'D1:1', text: 'My kayak is teal.' }],
}
const FILES = {
  locomo: (answer) => ({ sample_id: 'a', conversation, qa: [{ question, answer, category: 4 }] }),
  custom: (gold) => ({ sessions: [['My kayak is teal.']], questions: [{ question, gold }] }),
}

describe.each([locomo, custom])('$name', (benchmark) => {
  const load = (gold) =>
    loadPath(benchmark, scratchFile(JSON.stringify(FILES[benchmark.name](gold))))

  test('any one gold of a list is right, and each is judged alone', async () => {
    const [asked] = questionsOf(await load(['turquoise', 'teal', 7]))
    const protocol = await benchmark.protocol({ judge: 'builtin', options: {} })
    const judge = scriptedJudge(
      (prompt) => `{"label": "${prompt.includes('teal') ? 'CORRECT' : 'WRONG'}"}`,
    )
    const isRight = async (answer, judge) =>
      (await protocol.grade({ question: asked, answer, judge })).correct

    expect(await isRight('Blue-green', judge)).toBe(true)
    expect(judge.prompts.map((prompt) => prompt.includes('turquoise'))).toEqual([true, false])
    expect([await isRight('7', null), await isRight('Red', null)]).toEqual([true, false])
    expect(protocol.judgeCalls(asked)).toBe(3)
    expect(scoreByBestGold(asked, ({ gold }) => textScores('teal', gold))).toMatchObject({ f1: 1 })
  })

  test('a list of one is the same data as its gold, and an empty list is no gold', async () => {
    expect((await load(['teal'])).hash).toBe((await load('teal')).hash)
    await expect(load([])).rejects.toThrow(/answer|gold/)
  })
})

test('a doubt follows the gold that was doubted, wherever the question stands', () => {
  const findings = [{ question, golden_answer: 'Red', error_type: 'HALLUCINATION' }]
  const findDoubt = doubtFinderOf(findings, [{ qa: [{ question: 'Who?' }, { question }] }])
  expect(findDoubt({ question, answer: 'red ' })).toContain('does not state it')
  expect(findDoubt({ question, answer: 'Teal' })).toBeUndefined()
  expect(findDoubt({ question, answer: ['Red', 'Teal'] })).toBeUndefined()
  expect(doubtFinderOf(findings, [{ qa: [{ question: 'Who?' }] }])).toBeUndefined()
})

test('evidence is enough for a question until answers are judged', async () => {
  const path = scratchFile(
    JSON.stringify({ sessions: [['Teal.']], questions: [{ question, evidence: 's1' }] }),
  )
  expect(questionsOf(await custom.load({ path }))).toMatchObject([
    { gold: null, evidence: { sessionIds: ['s1'] } },
  ])
  await expect(custom.load({ path, judged: true })).rejects.toThrow('MEMTRIAL_UNTIL=search')
})
