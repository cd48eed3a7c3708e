import { expect, test } from 'vitest'
import { answerRequest } from '../../../../src/benchmark/prompts.ts'
import { questionsOf, scratchFile, scriptedJudge } from '../../../support/scratch.ts'
import { loadRecords, protocolOf, recordOf, user } from './records.ts'

// The layout of upstream's file, in words of our own.
const SOURCE = String.raw`
elif merge == 'replace':
    if cot:
        answer_prompt_template = '{}\nNow {}: {}'
history_string += '<{} {} {}>'.format(i+1, chunk_date, sess_string)
`

test('the official prompt has the hits as JSON, by date', async () => {
  const files = { get: async () => scratchFile(SOURCE) }
  const memories = [
    { text: 'Later {}', time: '2023-05-21T09:05:00.000Z' },
    { text: '"Zoë"', time: '2023-05-20T10:00:00.000Z' },
  ]
  const question = { text: 'Who?', time: '2023-05-30T23:40:00.000Z' }
  const protocol = await protocolOf({ profile: 'official', files })
  const { messages, maxTokens } = answerRequest(protocol, question, '', memories)
  expect([messages[0].content, maxTokens]).toEqual([
    '<1 2023/05/20 (Sat) 10:00 \n"\\"Zo\\u00eb\\""><2 2023/05/21 (Sun) 09:05 \n"Later {}">\nNow 2023/05/30 (Tue) 23:40: Who?',
    800,
  ])
})

test('a gold that was reported wrong is doubted, with its source, until it is corrected', async () => {
  const sessions = [['answer_1', '2023/05/20 (Sat) 10:00', [user('One.', true)]]]
  const questions = questionsOf(
    await loadRecords(
      recordOf(sessions, { question_id: '370a8ff4', answer: 15 }),
      recordOf(sessions, { question_id: '9aaed6a3', answer: 'Corrected' }),
    ),
  )
  expect(questions.map(({ doubt }) => doubt)).toEqual([
    expect.stringContaining('https://github.com/xiaowu0162/LongMemEval/issues/19'),
    undefined,
  ])
  const { grade } = await protocolOf()
  const judge = scriptedJudge(() => '{"label": "CORRECT"}')
  const grades = await Promise.all(
    questions.map((question) => grade({ question, answer: 'x', judge })),
  )
  expect(grades.map(({ scores }) => scores.auditedAccuracy)).toEqual([undefined, 1])
})
