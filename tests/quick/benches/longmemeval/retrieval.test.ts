import { expect, test } from 'vitest'
import { protocolOf } from './records.ts'

const QUESTION = { evidence: { turnIds: ['a:1:user', 'a:2:assistant', 'b:3:user'] } }
const hits = (...ids) => ids.map((id) => ({ text: '', turnIds: [id] }))

async function score(memories, options = {}, question = QUESTION) {
  return (await protocolOf({ cutoffs: 3, ...options })).scoreRetrieval(question, memories, 20)
}

test('turns are ranked among user turns, and sessions by their first hit', async () => {
  const memories = hits('x:2:assistant', 'x:1:user', 'b:1:user', 'a:1:user', 'a:1:user', 'b:3:user')
  expect(await score(memories)).toEqual({
    sessionRecallAllAt3: 1,
    sessionRecallAnyAt3: 1,
    sessionNdcgAt3: (1 + 1 / Math.log2(3)) / 2,
    turnRecallAllAt3: 0,
    turnRecallAnyAt3: 1,
    turnNdcgAt3: 1 / Math.log2(3) / 2,
  })
})

test('sessions ranked through turns give no credit for an unmarked turn of an evidence session', async () => {
  const memories = hits('a:1:user', 'b:1:user')
  expect(await score(memories)).toMatchObject({ sessionRecallAllAt3: 1 })
  expect(await score(memories, { sessionRanking: 'turns' })).toMatchObject({
    sessionRecallAllAt3: 0,
    sessionNdcgAt3: 0.5,
  })
})

test('session ids alone give session scores, and a hit of unknown origin takes up a rank', async () => {
  const memories = [
    { text: '' },
    { text: '' },
    { text: '', sessionId: 'a' },
    { text: '', sessionId: 'b' },
  ]
  expect(await score(memories)).toMatchObject({
    sessionRecallAllAt3: 0,
    sessionRecallAnyAt3: 1,
    sessionNdcgAt3: 1 / Math.log2(3) / 2,
  })
})

test('what cannot be told is left out', async () => {
  expect(await score(hits('a:1:user'), { cutoffs: 30 })).toEqual({})
  expect(await score(hits('a:1:user'), {}, { evidence: { turnIds: ['a:2:assistant'] } })).toEqual(
    {},
  )
})

test('every score is a declared metric', async () => {
  const options = { cutoffs: '10, 1' }
  const { metrics } = await protocolOf(options)
  const names = metrics.filter(({ stage }) => stage === 'search').map(({ name }) => name)
  expect(Object.keys(await score(hits('a:1:user'), options))).toEqual(names)
  expect(names).toHaveLength(12)
})
