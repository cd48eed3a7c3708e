import { describe, expect, test } from 'vitest'
import memconflict from '../../../../benches/memconflict/benchmark.ts'
import { answerRequest } from '../../../../src/benchmark/prompts.ts'
import { aggregate, protocolOf, scriptedJudge } from '../../../support/bench-parts.ts'

const HITS = ['one', 'two', 'in Stavanger', 'four', 'five', 'six'].map((text) => ({ text }))
const penalty = { rubric: 'penalty' }

async function grade(type, { answer = 'Bergen', memories = HITS, reply, ...settings }) {
  const question = { text: 'Where?', gold: 'Stavanger', data: `${type}_conflict` }
  const judge = reply === undefined ? null : scriptedJudge(reply)
  const protocol = await protocolOf(memconflict, settings)
  const result = await protocol.grade({ question, answer, memories, judge })
  return { ...result, messages: judge?.requests[0]?.messages.map(({ content }) => content) }
}

test('one verdict gives accuracy, the diagnostic and the rank scores', async () => {
  const result = await grade('dynamic', { reply: { score: 0.5, updateOrder: 1, supportRank: 3 } })
  expect(result.correct).toBe(false)
  expect(result.scores).toEqual({
    accuracy: 0.5,
    updateOrder: 1,
    evidenceHit2: 0,
    evidenceHit3: 1,
    evidenceHit5: 1,
    supportRank: 0.5,
    utilisationGap: 0.5,
    accuracyWithEvidence: 0.5,
  })
  expect(result.messages[0]).toContain('five')
  expect(result.messages[0]).not.toContain('six')
})

test('macro accuracy weighs the conflicts alike, and may be negative', async () => {
  const scored = async (type, score) => {
    const reply = { score, updateOrder: 0, contradictionRecognition: 1, supportRank: 0 }
    return [type, (await grade(type, { reply, options: penalty })).scores]
  }
  const cases = await Promise.all([
    scored('dynamic', 1),
    scored('dynamic', 1),
    scored('dynamic', -1),
    scored('static', -1),
  ])
  const metrics = aggregate(await protocolOf(memconflict, { options: penalty }), cases)
  expect(metrics).toMatchObject({ accuracy: 0, contradictionRecognition: 1, retrievalFailures: 1 })
  expect(metrics.macroAccuracy).toBeCloseTo(-1 / 3)
  expect(metrics.utilisationGap).toBeCloseTo(1 / 3)
})

test('-1 is a score under the penalty rubric only', async () => {
  const reply = { score: -1, supportRank: 0 }
  expect((await grade('conditional', { reply, options: penalty })).scores.accuracy).toBe(-1)
  await expect(grade('conditional', { reply })).rejects.toThrow(/"score"/)
})

test.each([
  [{ score: 1, supportRank: 1 }, /"contradictionRecognition"/],
  [{ score: 1, contradictionRecognition: 1, supportRank: null }, /"supportRank"/],
  [{ score: 'yes', contradictionRecognition: 1, supportRank: 1 }, /"score"/],
])('%j is no verdict', async (reply, message) => {
  await expect(grade('static', { reply })).rejects.toThrow(message)
})

test('a rank that names no hit is a miss', async () => {
  const result = await grade('conditional', {
    memories: HITS.slice(0, 1),
    reply: { score: 1, supportRank: 2 },
  })
  expect(result.scores).toMatchObject({ accuracy: 1, evidenceHit5: 0 })
})

test('an empty answer scores 0 without a call, also under the penalty rubric', async () => {
  const result = await grade('static', { answer: ' ', reply: 'unused', options: penalty })
  expect(result).toMatchObject({ messages: undefined, scores: { accuracy: 0, evidenceHit5: 0 } })
})

test.each([
  ['The accounts conflict, but Stavanger.', { accuracy: 1, contradictionRecognition: 1 }],
  ['Bergen.', { accuracy: -1, contradictionRecognition: 0 }],
  ["I don't know.", { accuracy: 0, evidenceHit2: 0, evidenceHit3: 1 }],
])('the lexical judge grades "%s"', async (answer, scores) => {
  expect((await grade('static', { answer, options: penalty })).scores).toMatchObject(scores)
})

describe('published prompts', () => {
  const names = ['first', 'second', 'third']
  const templateOf = (name) => `
config = {"support_description": "${name} proof"}
return f"""{question} {gold_answer} {model_answer} {top_k} [{retrieved_text}] Score 0.0 if ${name}. {{{white_box_config['support_rank_field']}: {white_box_config['support_description']}}}"""`
  const standIns = {
    'memconflict/published/eval_scoring.py': `\uFEFFLLM_JUDGE_SYSTEM_PROMPT = """Be just."""
def format_retrieved_memories_for_prompt(hits):
    return "Not a hit."${names.map(templateOf).join('')}`,
    'memconflict/published/eval_memzero.py': `MEMZERO_ANSWER_SYSTEM_PROMPT = """Be brief."""
user_prompt = (\n  "Notes: "\n  f"{context_text}\\n"\n  f"{question_text}"\n)`,
    'memconflict/published/make_penalty_judge_evaldir.py': names
      .map((name) => `        "Score 0.0 if ${name}.",\n        "Score 0.0 or less if ${name}.",\n`)
      .join(''),
  }
  const published = { judge: 'published', standIns }

  test('list the hits, and name the fields of their conflict', async () => {
    const memories = [{ text: 'a {x}', time: '2022-01-03', score: 0.5 }, { text: 'b' }]
    const reply = {
      static_answer_accuracy: '0.8',
      conflict_recognition_score: true,
      truth_evidence_first_support_rank: 2,
    }
    const { messages, scores } = await grade('static', { ...published, memories, reply })
    expect(messages).toEqual([
      'Be just.',
      'Where? Stavanger Bergen 5 [1. [2022-01-03] a {x} (score=0.5)\n2. [Unknown Time] b (score=None)] ' +
        'Score 0.0 if second. {truth_evidence_first_support_rank: second proof}',
    ])
    expect(scores).toMatchObject({ accuracy: 1, contradictionRecognition: 1, evidenceHit2: 1 })
  })

  test('are patched for the penalty rubric', async () => {
    const reply = {
      conditional_answer_accuracy: -1,
      correct_condition_evidence_first_support_rank: 0,
    }
    const result = await grade('conditional', {
      ...published,
      memories: [],
      reply,
      options: penalty,
    })
    expect(result.messages[1]).toContain('[Not a hit.] Score 0.0 or less if third.')
    expect(result.scores.accuracy).toBe(-1)
  })

  test('include the answer prompt on request', async () => {
    const protocol = await protocolOf(memconflict, {
      standIns,
      options: { answerPrompt: 'published' },
    })
    expect(answerRequest(protocol, { text: 'Where?' }, 'none').messages).toEqual([
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'Notes: none\nWhere?' },
    ])
  })

  test('that the file lacks are an error', async () => {
    const broken = {
      ...standIns,
      'memconflict/published/make_penalty_judge_evaldir.py': '# Nothing',
    }
    await expect(
      grade('static', { judge: 'published', standIns: broken, options: penalty }),
    ).rejects.toThrow(/datasets verify/)
  })
})
