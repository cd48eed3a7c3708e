import { describe, expect, test } from 'vitest'
import halumem from '../../../../benches/halumem/benchmark.ts'
import {
  aggregate,
  loadData,
  protocolOf,
  questionsOf,
  scriptedJudge,
} from '../../../support/bench-parts.ts'

async function grade(id, { answer = '', memories = [], reply, ...settings }) {
  const question = questionsOf(await loadData(halumem)).find((question) => question.id === id)
  const judge = reply === undefined ? null : scriptedJudge(reply)
  const protocol = await protocolOf(halumem, settings)
  const result = await protocol.grade({
    question,
    answer,
    memories: memories.map((text) => ({ text })),
    judge,
  })
  const prompts = judge?.requests.map(({ messages }) =>
    messages.map(({ content }) => content).join('|'),
  )
  return { ...result, prompts, metrics: aggregate(protocol, [[question.category, result.scores]]) }
}

describe('questions', () => {
  test.each([
    [
      { label: 'CORRECT', failure: null },
      { accuracy: 1, hallucination: 0, omission: 0 },
    ],
    [
      { label: 'WRONG', failure: 'hallucination' },
      { accuracy: 0, hallucination: 1, omission: 0 },
    ],
    [
      { label: 'WRONG', failure: 'OMISSION' },
      { accuracy: 0, hallucination: 0, omission: 1 },
    ],
  ])('%j', async (reply, scores) => {
    const result = await grade('s0-q1', { answer: 'A cook.', reply })
    expect(result.scores).toEqual(scores)
    expect(result.prompts[0]).toContain('Ilse works as a piano tuner.')
  })

  test('a wrong answer needs its kind of failure', async () => {
    await expect(grade('s0-q1', { answer: 'A cook.', reply: { label: 'WRONG' } })).rejects.toThrow(
      /"failure"/,
    )
  })

  test("OmniMemEval's judge sees no evidence, and gives no kind", async () => {
    const options = { profile: 'omnimemeval' }
    const result = await grade('s0-q1', { answer: 'A cook.', reply: { label: 'WRONG' }, options })
    expect(result.scores).toEqual({ accuracy: 0 })
    expect(result.prompts[0]).not.toContain('Ilse works as')
  })

  test.each([
    ['s0-q1', 'She is a piano tuner.', 'accuracy'],
    ['s0-q1', 'A cook.', 'hallucination'],
    ['s0-q1', "I don't know.", 'omission'],
    ['s0-q2', "I don't know.", 'accuracy'],
    ['s0-q2', 'Her brother is Wout.', 'hallucination'],
  ])('lexically, %s answered "%s" counts as %s', async (id, answer, score) => {
    expect((await grade(id, { answer })).scores[score]).toBe(1)
  })
})

describe('updates', () => {
  test('are judged on the hits, apart from the accuracy of questions', async () => {
    const reply = { label: 'WRONG', failure: 'OTHER' }
    const { metrics, prompts } = await grade('s3-u1', { memories: ['In Ostend now'], reply })
    expect(metrics).toMatchObject({ updateOther: 1, updateCorrect: 0, accuracy: null })
    expect(prompts[0]).toMatch(/Ghent to Ostend[\s\S]*lives in Ghent[\s\S]*In Ostend now/)
  })

  test('count as omitted, without a call, when the search finds nothing', async () => {
    const { metrics, prompts } = await grade('s3-u1', { reply: 'unused' })
    expect([metrics.updateOmission, prompts.length]).toEqual([1, 0])
  })
})

describe('extraction', () => {
  test('holds points against memories, and memories against the session', async () => {
    const reply = (prompt) => {
      if (prompt.includes('Memory: true')) return { score: 1, included: true }
      if (prompt.includes('Memory: half')) return { score: 0.5, included: 'true' }
      if (prompt.includes('Memory: false')) return { score: 0, included: false }
      return { score: prompt.includes("Statement: Ilse's brother") ? 1 : 0.5 }
    }
    const result = await grade('s1-memories', { memories: ['true', 'half', 'false'], reply })
    expect(result.metrics).toMatchObject({
      memoryRecall: 0.5,
      weightedRecall: (0.75 + 0.25) / 1.25,
      falseMemoryResistance: 0,
      targetPrecision: 0.75,
      memoryAccuracy: 0.5,
      extractionF1: 0.6,
    })
    expect(result.nuggets.map((nugget) => nugget.score)).toEqual([1, 0.5, 0, 1, 0.5, 0])
  })

  test('of nothing recalls nothing, without a call, and has no precision', async () => {
    const result = await grade('s1-memories', { memories: [' '], reply: 'unused' })
    expect(result).toMatchObject({ correct: false, prompts: [] })
    expect(result.metrics).toMatchObject({
      memoryRecall: 0,
      falseMemoryResistance: 1,
      targetPrecision: null,
    })
  })

  test('leaves updates to their own task, also lexically', async () => {
    const { scores } = await grade('s3-memories', {
      memories: ['Ilse is staying in her choir', 'Penguins'],
    })
    expect(scores).toMatchObject({
      goldPoints: 1,
      goldHeld: 1,
      memorySupport: 1,
      targetMemories: 1,
    })
  })
})

describe('published prompts', () => {
  const standIns = {
    'halumem/published/prompts.py': 'PROMPT_MEMZERO = """{context} {question}"""',
    'halumem/published/eval_tools.py': `
EVALUATION_PROMPT_FOR_MEMORY_INTEGRITY = """I {memories}: {expected_memory_point}"""
EVALUATION_PROMPT_FOR_MEMORY_ACCURACY = """A {dialogue}<{golden_memories}> {candidate_memory}"""
EVALUATION_PROMPT_FOR_UPDATE_MEMORY = """U {memories} {updated_memory} {original_memory}"""
EVALUATION_PROMPT_FOR_QUESTION = """{{Q}} {question} {reference_answer} {key_memory_points} {response}"""`,
    'omnimemeval/prompts.py': `
HM_ANSWER_PROMPT = """{context} {question}"""
JUDGE_SYSTEM_PROMPT = (\n    "Be "\n    "just."\n)
HM_JUDGE_PROMPT = """{golden_answer} or {response}"""`,
  }
  const published = { judge: 'published', standIns }

  test('grade questions and updates', async () => {
    const reply = '```json\n{"reasoning": "Made up.", "evaluation_result": "Hallucination"}\n```'
    expect(await grade('s0-q1', { ...published, answer: '{question}', reply })).toMatchObject({
      prompts: [
        '{Q} What does Ilse work as? A piano tuner. Ilse works as a piano tuner. {question}',
      ],
      reason: 'Hallucination. Made up.',
    })
    const update = await grade('s3-u1', { ...published, memories: ['m'], reply })
    expect(update.metrics.updateHallucination).toBe(1)
  })

  test('grade extraction on a scale of 0 to 2, with no false claim among the gold', async () => {
    const reply = { score: '2', accuracy_score: '1', is_included_in_golden_memories: 'True' }
    const { metrics, prompts } = await grade('s1-memories', {
      ...published,
      memories: ['m'],
      reply,
    })
    expect(metrics).toMatchObject({ memoryRecall: 1, targetPrecision: 0.5 })
    expect(prompts.at(-1)).toMatch(/brass band\.\n\n\[Mar 11, 2025, 18:12:00\]user: I also/)
    expect(prompts.at(-1)).toMatch(/<Ilse's brother .*\nIlse joined .*Tuesdays\.> m$/)
  })

  test("include OmniMemEval's", async () => {
    const settings = { ...published, options: { profile: 'omnimemeval' } }
    const result = await grade('s0-q1', {
      ...settings,
      answer: 'Tuner',
      reply: 'Fine. {"label": "CORRECT"}',
    })
    expect(result).toMatchObject({ correct: true, prompts: ['Be just.|A piano tuner. or Tuner'] })
  })
})
