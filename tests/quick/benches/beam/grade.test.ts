import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import beam from '../../../../benches/beam/benchmark.ts'
import { scoreAlignment, scorePositions } from '../../../../benches/beam/ordering.ts'
import { answerRequest } from '../../../../src/benchmark/prompts.ts'
import { protocolOf, scriptedJudge } from '../../../support/bench-parts.ts'

const EVENTS = ['apples', 'boats', 'clocks', 'drums', 'elms']
const ordering = { category: 'event_ordering', text: 'In what order?', rubric: EVENTS }
const rubricOf = (...rubric) => ({ category: 'summarization', text: 'What happened?', rubric })

async function grade(question, answer, { reply, ...settings } = {}) {
  const judge = reply === undefined ? null : scriptedJudge(reply)
  const protocol = await protocolOf(beam, settings)
  return {
    ...(await protocol.grade({ question, answer, memories: [], judge })),
    requests: judge?.requests,
  }
}

describe('nuggets', () => {
  test('take one call each, and keep their reasons', async () => {
    const reply = (prompt) => ({ score: Number(/worth (\S+)/.exec(prompt)[1]), reason: 'So.' })
    const result = await grade(rubricOf('worth 1', 'worth 0.5', 'worth 0'), 'Much.', { reply })
    expect(result.scores).toEqual({ accuracy: 1, nuggets: 0.5, score: 0.5, truncatedScore: 1 / 3 })
    expect(result.nuggets[1]).toEqual({ text: 'worth 0.5', score: 0.5, reason: 'So.' })
    expect(result.requests).toHaveLength(3)
  })

  test.each(['No idea', { score: 2 }, { reason: 'No score' }])(
    'are not scored by %j',
    async (reply) => {
      await expect(grade(rubricOf('one'), 'Much.', { reply })).rejects.toThrow(/not/)
    },
  )

  test.each([
    ['LLM response should state: 850 euros', 'It is 850 euros.', 1],
    ['LLM response should state: 850 euros', 'The LLM response should state it.', 0],
    ['LLM response should contain: avoids recommending chemical pellets', 'Use netting.', 1],
    ['LLM response should avoid: chemical pellets', 'Use chemical pellets.', 0],
    ['LLM response should avoid: chemical pellets', "I don't know.", 0],
  ])('are scored lexically: %s / %s', async (nugget, answer, score) => {
    expect((await grade(rubricOf(nugget), answer)).scores.score).toBe(score)
  })

  test('of an abstention question ask lexically for an abstention', async () => {
    const question = { ...rubricOf('Nothing on greenhouses'), unanswerable: true }
    expect((await grade(question, 'There is no information on that.')).correct).toBe(true)
    expect((await grade(question, 'Nothing beats greenhouses.')).correct).toBe(false)
  })
})

describe('event ordering', () => {
  test.each([
    ['in order', EVENTS.join('\n'), 1, 1, true],
    ['with blank lines', EVENTS.join('\n\n'), 0.933, 1, true],
    ['after a heading', ['Here:', ...EVENTS].join('\n'), 0.667, 1, true],
    ['with the first event only', 'apples', 0.816, 0.1, false],
    ['empty', '', 0.211, 0, false],
    ['reversed', EVENTS.toReversed().join('\n'), 0, 0, false],
  ])('%s', async (_name, answer, officialScore, omniScore, correct) => {
    const official = await grade(ordering, answer)
    const omni = await grade(ordering, answer, { options: { profile: 'omnimemeval' } })
    expect(official.scores.score).toBeCloseTo(officialScore, 3)
    expect(omni.scores.score).toBeCloseTo(omniScore, 3)
    expect([official.correct, omni.correct]).toEqual([correct, correct])
  })

  test('asks the judge about each line but blank ones', async () => {
    const reply = (prompt) => {
      const [, event, line] = /Event: (.*)\n\nLine: (.*)/.exec(prompt) ?? []
      return event ? { label: line.includes(event) ? 'CORRECT' : 'WRONG' } : { score: 1 }
    }
    const question = { ...ordering, rubric: ['apples', 'boats'] }
    const result = await grade(question, '1. boats\n\n2. apples', { reply })
    expect(result.details.aligned).toEqual(['boats', '', 'apples'])
    expect(result.requests).toHaveLength(2 + 3)
  })

  test('scores stay within 0 and 1', () => {
    const lines = fc.array(fc.constantFrom(...EVENTS, 'other', ''), { minLength: 1 })
    const positions = fc.array(fc.integer({ min: -1, max: 9 }))
    const property = fc.property(lines, positions, (aligned, found) => {
      const { tau, f1 } = scoreAlignment(EVENTS, aligned)
      return [tau ?? 0, f1, scorePositions(5, found)].every((score) => score >= 0 && score <= 1)
    })
    fc.assert(property, { seed: 1 })
  })
})

describe('published prompts', () => {
  const standIns = {
    'beam/published/prompts.py': `
unified_llm_judge_base_prompt = """Does <llm_response> fit <rubric_item>? {"score": 1}"""
answer_generation_for_rag = """From <context> tell <question>"""`,
    'beam/published/compute_metrics.py': `
first = {"content": """Say yes or no."""}
second = {"content": f"""{first_paragraph}\\n{second_paragraph}"""}`,
    'omnimemeval/beam_eval.py': 'messages = [{"role": "system", "content": "Be just."}]',
    'omnimemeval/prompts.py': `
BEAM_ANSWER_PROMPT = """{context} / {question}"""
BEAM_RUBRIC_ITEM_JUDGE_PROMPT = """\\\n{question} \\\n{rubric_item} {response} {{}}"""
BEAM_EVENT_ORDERING_JUDGE_PROMPT = """{reference_ordering} in {response}"""`,
  }
  const official = { judge: 'published', standIns }
  const omni = { ...official, options: { profile: 'omnimemeval' } }
  const contents = (request) => request.messages.map((message) => message.content)

  test('official ones are filled as text, and the score is taken as given', async () => {
    const reply = '```json\n{"score": "0.7"}\n```'
    const result = await grade(rubricOf('{response}'), '$& <rubric_item>', { ...official, reply })
    expect(contents(result.requests[0])).toEqual([
      'Does $& <rubric_item> fit {response}? {"score": 1}',
    ])
    expect(result.scores.score).toBe(0.7)
  })

  test('the same-event judge must say yes or no', async () => {
    const question = { ...ordering, rubric: ['apples'] }
    const saying = (word) => (prompt) => (prompt.startsWith('Does') ? { score: 1 } : word)
    const result = await grade(question, 'fruit', { ...official, reply: saying('**YES**') })
    expect(contents(result.requests[1])).toEqual(['Say yes or no.', 'apples\nfruit'])
    expect(result.scores.score).toBe(1)
    await expect(
      grade(question, 'fruit', { ...official, reply: saying('Pardon?') }),
    ).rejects.toThrow(/neither/)
  })

  test("OmniMemEval's round the score, and order in one call", async () => {
    const nugget = await grade(rubricOf('one'), 'Much.', { ...omni, reply: { score: 0.75 } })
    expect(contents(nugget.requests[0])).toEqual(['Be just.', 'What happened? one Much. {}'])
    expect(nugget.scores.score).toBe(1)
    const reply = { positions: [{ position: 1 }, { position: -1 }, { position: 2 }] }
    const order = await grade(ordering, 'Much.', { ...omni, reply })
    expect(order.scores.score).toBe(0.4)
    expect(order.requests).toHaveLength(1)
  })

  test('the answer prompt changes with its option, and not with the judge', async () => {
    const promptOf = async (settings) =>
      answerRequest(await protocolOf(beam, settings), ordering, 'notes').messages
    expect(await promptOf(official)).toEqual(await promptOf())
    expect(await promptOf({ standIns, options: { answerPrompt: 'published' } })).toEqual([
      { role: 'user', content: 'From notes tell In what order?' },
    ])
  })
})
