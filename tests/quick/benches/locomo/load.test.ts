import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { load } from '../../../../benches/locomo/load.ts'
import { locomoFile } from '../../../support/fixtures.ts'
import { scratchFile } from '../../../support/scratch.ts'

async function loadChanged(change) {
  const [item] = JSON.parse(locomoFile(1))
  change(item)
  const cacheDir = mkdtempSync(join(inject('sandbox'), 'locomo-'))
  const path = join(cacheDir, 'data.json')
  writeFileSync(path, JSON.stringify([item]))
  const files = { find: () => undefined }
  const [scenario] = (await load({ path, cacheDir, files, split: 'custom', options: {} })).scenarios
  return { sessions: scenario.sessions(), questions: scenario.steps[0].questions }
}

test('sessions go by number, with midnight, captions and the first speaker as the user', async () => {
  const { sessions } = await loadChanged(({ conversation }) => {
    conversation.session_10 = [
      { speaker: ' ANA ', dia_id: 'D10:1', text: 'Look', blip_caption: 'a cat' },
    ]
    conversation.session_10_date_time = '1:00 pm on 1 July, 2023'
    conversation.session_11_date_time = '1:00 pm on 2 July, 2023'
  })
  expect(sessions.map(({ id }) => id)).toEqual(['D1', 'D2', 'D10'])
  expect(sessions[1].time).toBe('2023-06-09T00:05:00.000Z')
  expect(sessions[2].turns).toMatchObject([{ role: 'user', text: 'Look [shares an image: a cat]' }])
})

test('evidence ids are repaired, and an adversarial question has no gold', async () => {
  const { questions } = await loadChanged(({ qa }) => {
    Object.assign(qa[0], { answer: 2022, evidence: ['D1:1; D:2:03', 'D1:1', 'D9:9', 'D'] })
    Object.assign(qa[1], { category: 5, answer: undefined, adversarial_answer: 'tempting' })
  })
  expect(questions[0]).toMatchObject({ gold: '2022', evidence: { turnIds: ['D1:1', 'D2:3'] } })
  expect(questions[1]).toMatchObject({ category: 'adversarial', gold: null, unanswerable: true })
})

test.each([
  ['locomo10_rag.json', { 0: { conversation: [{ speaker: 'Ana', text: 'Hi.' }], question: [] } }],
  ['LoCoMo-Plus', [{ cue_dialogue: 'A: I moved.', trigger_query: 'A: Long commute.' }]],
  ['LoCoMo-Plus', [{ input_prompt: 'Ana said: I moved.', trigger: 'Long commute.' }]],
])('the layout of %s is refused with the file to use', async (name, content) => {
  const loading = load({ path: scratchFile(JSON.stringify(content)), options: {} })
  await expect(loading).rejects.toThrow(new RegExp(`${name}.*se locomo10.json`))
})
