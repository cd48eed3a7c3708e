import { describe, expect, test } from 'vitest'
import { parseDate, parseLocalDate, settleDateOrder } from '../../../src/text/dates.ts'
import { transcript, withDate } from '../../../src/text/render.ts'
import { adapterTimes, createLocalizer } from '../../../src/text/zones.ts'
import { startModel } from '../../support/model-server.ts'
import { createProject } from '../../support/project.ts'

const TAIPEI = '2024-03-16T06:30:00.000+08:00'
const DENVER = '2024-07-01T21:00:00.000-06:00'

test('a date keeps its offset, unless that is zero', () => {
  expect(parseLocalDate('16 March 2024, 6:30 am +0800')).toBe(TAIPEI)
  expect(parseLocalDate('2024-03-16T06:30-03:30')).toBe('2024-03-16T06:30:00.000-03:30')
  expect(parseLocalDate('2024-03-16T06:30+00:00')).toBe('2024-03-16T06:30:00.000Z')
  expect(parseDate(TAIPEI)).toBe('2024-03-15T22:30:00.000Z')
})

test("the helpers for adapters write the speaker's day", () => {
  expect(withDate('Hi', adapterTimes(TAIPEI))).toBe('[16 March 2024] Hi')
  expect(transcript({ id: 's1', ...adapterTimes(DENVER), turns: [] })).toBe('[1 July 2024]')
})

describe("a hit's time", () => {
  const localize = createLocalizer([
    { id: 'a', time: TAIPEI, turns: [] },
    { id: 'b', time: DENVER, turns: [] },
  ])

  test.each([
    ['of its session', '2024-07-02T03:00:00.000Z', 'a', '2024-07-02T11:00:00.000+08:00'],
    [
      'of the nearest session',
      '2024-07-02T03:00:02.000Z',
      undefined,
      '2024-07-01T21:00:02.000-06:00',
    ],
  ])('takes the zone %s', (_, time, sessionId, local) => {
    const memory = localize({ text: '', time, validUntil: time, sessionId })
    expect(memory).toMatchObject({ time: local, validUntil: local })
  })

  test.each(['2024-07-01T00:00:00.000Z', 'last summer'])('stays as it is for %s', (time) => {
    expect(localize({ text: '', time, sessionId: 'b' }).time).toBe(time)
  })
})

// It keeps only the instant, as a database does, and shows what it was given.
const ADAPTER = `export default {
  name: 'instants',
  open() {
    const memories = []
    return {
      add: ({ time, localTime }) => void memories.push({ text: time + ' ' + localTime, time: new Date(time) }),
      search: ({ time }) => [...memories, { text: 'Asked at ' + time }],
    }
  },
}`

test("adapters get UTC, and the answer model the speaker's day", async () => {
  const model = await startModel()
  const data = {
    sessions: [{ time: '2024-03-16T06:30+08:00', turns: ['I got a kite today.'] }],
    questions: [{ question: 'When?', gold: '16 March', time: '2024-03-18T07:00+08:00' }],
  }
  const project = createProject({
    options: { adapter: './instants.js', dataset: 'data.json' },
    files: { 'instants.js': ADAPTER, 'data.json': JSON.stringify(data) },
    env: model.env,
  })
  const { code, output } = await project.vitest(['benches/custom'])
  expect(code, output).toBe(0)
  const { prompt } = model.calls.find(({ role }) => role === 'answer')
  expect(prompt).toContain(`[16 March 2024 06:30] 2024-03-15T22:30:00.000Z ${TAIPEI}`)
  expect(prompt).toContain('Asked at 2024-03-17T23:00:00.000Z')
  expect(prompt).toContain('Monday 18 March 2024, 07:00')
})

describe("the order of a file's dates", () => {
  test.each([
    ['15/03/2024', '2024-06-02'],
    ['03/15/2024 9:00', '2024-02-06'],
  ])('is settled by %s', (proof, day) => {
    const order = settleDateOrder(['02/06/2024', '2024-01-20', proof], 'log.json')
    expect(parseLocalDate('02/06/2024', order)).toBe(`${day}T00:00:00.000Z`)
  })

  test('is refused with the date, when nothing or both are proved', () => {
    expect(() => settleDateOrder(['02/06/2024', '20 May 2024'], 'log.json')).toThrow(
      /log\.json: the date "02\/06\/2024".*no other date/,
    )
    expect(() => settleDateOrder(['02/06/2024', '15/03/2024', '03/16/2024'], 'log.json')).toThrow(
      'both orders ("15/03/2024" and "03/16/2024")',
    )
  })
})
