import { describe, expect, test } from 'vitest'
import { readYesOrNo } from '../../../../benches/longmemeval/published.ts'
import { answerRequest } from '../../../../src/benchmark/prompts.ts'
import { scratchFile, scriptedJudge } from '../../../support/scratch.ts'
import { protocolOf } from './records.ts'

const CASES = [
  ['single-session-user', false, 'any part of the reference answer is lacking', 1],
  ['single-session-assistant', false, 'any part of the reference answer is lacking', 1],
  ['multi-session', false, 'any part of the reference answer is lacking', 1],
  ['temporal-reasoning', false, 'may differ from the reference by one', 2],
  ['knowledge-update', false, 'its latest value', 3],
  ['single-session-preference', false, 'tailored to this user', 4],
  ['temporal-reasoning', true, 'do not hold what the question asks for', 5],
]
const QUESTION = {
  text: 'Which {} of {answer}?',
  gold: "$& $' {}",
  time: '2023-05-30T23:40:00.000Z',
}

function standIn(count) {
  const lines = Array.from(
    { length: count },
    (_, n) => `    template = "Rule ${n + 1}\\n{}|{}|{}."`,
  )
  return {
    get: async () => scratchFile(['def prompts():', ...lines].join('\r\n'), 'evaluate_qa.py'),
  }
}

test("the answer prompt gives the question's date, and nothing of its type or gold", async () => {
  const protocol = await protocolOf()
  const prompts = CASES.map(
    ([category, unanswerable]) =>
      answerRequest(protocol, { ...QUESTION, category, unanswerable }, 'NOTES').messages[0].content,
  )
  expect(new Set(prompts).size).toBe(1)
  expect(prompts[0]).toMatch(/NOTES.*Tuesday 30 May 2023, 23:40.*Which \{\} of \{answer\}\?/s)
  expect(prompts[0]).not.toContain(QUESTION.gold)
})

describe.each(CASES)('%s (unanswerable: %s)', (category, unanswerable, rule, number) => {
  const attempt = { question: { ...QUESTION, category, unanswerable }, answer: 'Mine {}' }

  test('has its own builtin rule', async () => {
    const judge = scriptedJudge(() => '{"reason": "Fits.", "label": "CORRECT"}')
    const grade = await (await protocolOf()).grade({ ...attempt, judge })
    expect(grade).toEqual({
      correct: true,
      scores: { accuracy: 1, ...(unanswerable && { abstentionAccuracy: 1 }) },
      reason: 'Fits.',
    })
    expect(judge.prompts[0]).toContain(rule)
    expect(judge.prompts[0]).toContain(QUESTION.gold)
    expect(judge.prompts[0].includes('by one')).toBe(number === 2)
  })

  test(`fills published template ${number}`, async () => {
    const judge = scriptedJudge(() => 'No')
    const protocol = await protocolOf({ judge: 'published', files: standIn(5) })
    expect(await protocol.grade({ ...attempt, judge })).toMatchObject({ correct: false })
    expect(judge.prompts).toEqual([`Rule ${number}\n${QUESTION.text}|${QUESTION.gold}|Mine {}.`])
  })
})

test('a published file without the five templates is refused', async () => {
  await expect(protocolOf({ judge: 'published', files: standIn(4) })).rejects.toThrow(
    '5 judge templates',
  )
})

test.each([
  ['Yes', true],
  ['**yes**.', true],
  ['Yes, there is no error.', true],
  ['The answer is: yes', true],
  ['No doubt about it: yes.', true],
  ['no', false],
  ['No. It says yes, but the gold differs.', false],
  ['Yes or no? No.', false],
  ['Its eyes are blue, so no.', false],
])('the published verdict %j is %s', (reply, verdict) => {
  expect(readYesOrNo(reply)).toBe(verdict)
})

test.each([
  '',
  'Correct',
  'Yesterday',
  'yes/no',
  'Yes or no',
  'I have no idea',
  'Maybe yes, maybe no.',
])('%j is no verdict', (reply) => {
  expect(() => readYesOrNo(reply)).toThrow('neither yes nor no')
})

test.each([
  ['multi-session', false, 'The cello and the banjo', 'Banjo and cello.', 'Only the cello.'],
  ['multi-session', true, 'No price was given.', 'I do not know.', 'No price, but 80 euros.'],
  [
    'single-session-preference',
    false,
    'Prefers quiet guesthouses with a kitchen, far from clubs',
    'Try a quiet guesthouse.',
    'Try a hostel.',
  ],
])(
  'the lexical judge grades %s (unanswerable: %s)',
  async (category, unanswerable, gold, right, wrong) => {
    const { grade } = await protocolOf({ judge: 'lexical' })
    const verdict = async (answer) =>
      (await grade({ question: { category, unanswerable, gold }, answer, judge: null })).correct
    expect(await Promise.all([right, wrong].map(verdict))).toEqual([true, false])
  },
)
