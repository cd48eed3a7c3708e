import { describe, expect, test } from 'vitest'
import { roleOf } from '../../../../adapters/shared/turns.ts'
import locomo from '../../../../benches/locomo/benchmark.ts'
import { answerRequest } from '../../../../src/benchmark/prompts.ts'
import { createConfig } from '../../../../src/config/settings.ts'
import { setUp } from '../../../../src/run/plan/setup.ts'
import { asSeenBy } from '../../../../src/run/stores/speakers.ts'
import { folderWith, loadData, protocolOf, scriptedJudge } from '../../../support/bench-parts.ts'

// The layout of upstream's files, in words of our own.
const standIns = {
  'locomo/published/prompts.py':
    '\nANSWER_PROMPT = """{{speaker_1_user_id}} {{speaker_1_memories}} {{speaker_2_user_id}} {{speaker_2_memories}} {{question}}"""',
  'locomo/published/llm_judge.py': 'ACCURACY_PROMPT = """{question}"""',
  'locomo/published/zep_locomo_search.py': '\nTEMPLATE = """F\n{facts}\nE\n{entities}"""',
  'locomo/published/zep_locomo_responses.py':
    'system_prompt = """Help."""\n prompt = f"""{context}\n{question}"""',
  'locomo/published/zep_locomo_eval.py': `Field(description='Which')\nField(description='Why')
system_prompt = """Grade."""\nACCURACY_PROMPT = f"""{gold_answer}/{response}"""`,
  'omnimemeval/prompts.py': `
DUAL_SPEAKER_TEMPLATE = """{speaker_1}: {speaker_1_memories}|{speaker_2}: {speaker_2_memories}"""
LOCOMO_ANSWER_PROMPT = """{context}|{question}"""`,
  'omnimemeval/locomo_responses.py':
    'return (\n f"{sections[0][0]}+{sections[1][0]}: {sections[0][1]}")',
  'locomo/published/gpt_utils.py': `
QA_PROMPT = """Be brief.\n\nQ {}"""
QA_PROMPT_CAT_5 = """Choose.\n\nQ {}"""
questions.append(qa['question'] + ' Give a date.')
question = qa['question'] + " A {} B {}"
question = question.format('Not mentioned here', qa['answer'])`,
}

const QUESTION = { text: 'Who?', gold: 'Ana', data: { speakers: ['Ana', 'Ben'], trap: 'Rui' } }
const DATED = { text: 'Zoë rows.', time: '2023-05-08T00:06:00.000Z', storeOf: 'Ben' }
const UNDATED = { text: 'Oars.', storeOf: 'Ana' }

const under = (profile, judge) => protocolOf(locomo, { options: { profile }, judge, standIns })
const requestOf = async (profile, memories, question = QUESTION) =>
  answerRequest(await under(profile), question, 'unused', memories)

test.each([
  [
    'mem0',
    [DATED],
    'system',
    'Ana [] Ben [\n    "12:06 am on 8 May, 2023: Zo\\u00eb rows."\n] Who?',
  ],
  [
    'zep',
    [UNDATED, DATED],
    'user',
    'F\n  - Zoë rows. (event_time: 2023-05-08T00:06:00Z)\nE\n  - Oars.\nWho?',
  ],
  [
    'omnimemeval',
    [UNDATED, DATED],
    'user',
    'Ana: Oars.|Ben: 12:06 am on 8 May, 2023: Zoë rows.|Who?',
  ],
  ['omnimemeval', [{ text: 'Oars.' }], 'user', 'Ana+Ben: Oars.|Who?'],
  ['official', [DATED], 'system', '12:06 am on 8 May, 2023: Zoë rows.\n\nBe brief.\n\nQ Who?'],
])('%s lays out the memories as upstream does: %#', async (profile, memories, role, content) => {
  expect((await requestOf(profile, memories)).messages.at(-1)).toEqual({ role, content })
})

test("Zep's judge has a system message, its own schema and no limit", async () => {
  const judge = scriptedJudge({ is_correct: ' correct', reasoning: 'Same.' })
  const { grade } = await under('zep', 'published')
  expect(await grade({ question: QUESTION, answer: 'Rui', judge })).toMatchObject({ correct: true })
  expect(judge.requests[0]).toMatchObject({
    messages: [{ role: 'system', content: 'Grade.' }, { content: 'Ana/Rui' }],
    json: { title: 'Grade', properties: { reasoning: { description: 'Why' } } },
    params: { max_tokens: null },
  })
})

describe('the official profile', () => {
  test('hints at a date for a temporal question', async () => {
    const { messages } = await requestOf('official', [], { ...QUESTION, category: 'temporal' })
    expect(messages[0].content).toMatch(/Q Who\? Give a date\.$/)
  })

  test('offers two options in either order, and scores the letter that abstains', async () => {
    const { grade } = await under('official')
    const letters = new Set()
    for (const text of ['Who?', 'Why?', 'When?', 'Where?', 'How?']) {
      const question = {
        ...QUESTION,
        text,
        gold: null,
        category: 'adversarial',
        unanswerable: true,
      }
      const [{ content }] = (await requestOf('official', [], question)).messages
      const [right, wrong] = /A Not mentioned here B Rui$/.test(content) ? 'ab' : 'ba'
      letters.add(right)
      expect(content).toContain('Choose.')
      expect(grade({ question, answer: `(${right})` }).correct).toBe(true)
      expect(grade({ question, answer: wrong }).correct).toBe(false)
    }
    expect(letters.size).toBe(2)
  })
})

test("a profile changes defaults, and the user's settings still win", async () => {
  const benchmark = { ...locomo, protocol: ({ options, judge }) => under(options.profile, judge) }
  function setUpWith(env) {
    const root = folderWith()
    const options = { split: 'sample', cache: root, answerBaseUrl: 'http://127.0.0.1:9/v1' }
    return setUp(benchmark, createConfig({ root, options, env }), {})
  }
  const official = await setUpWith({ MEMTRIAL_LOCOMO_PROFILE: 'official' })
  expect(official).toMatchObject({ judge: 'none', settings: { topK: 5 } })
  expect(official.cases.some(({ question }) => question.unanswerable)).toBe(true)

  const mem0 = { MEMTRIAL_LOCOMO_PROFILE: 'mem0' }
  expect(await setUpWith(mem0)).toMatchObject({ judge: 'published', settings: { topK: 30 } })
  const changed = await setUpWith({ ...mem0, MEMTRIAL_TOP_K: '20', MEMTRIAL_JUDGE: 'builtin' })
  expect(changed).toMatchObject({ judge: 'builtin', settings: { topK: 20 } })
})

test('other stores or a history without captions count as other data', async () => {
  const hashOf = async (profile) => (await loadData(locomo, { options: { profile } })).hash
  const hashes = await Promise.all([undefined, 'zep', 'mem0', 'omnimemeval'].map(hashOf))
  expect(new Set(hashes).size).toBe(3)
})

test("in a speaker's own store, built-in adapters send the other one as the assistant", () => {
  const turns = [
    { role: 'user', speaker: 'Ana' },
    { role: 'assistant', speaker: 'Ben' },
  ]
  expect(turns.map(roleOf)).toEqual(['user', 'user'])
  expect(asSeenBy('Ben', { turns }).turns.map(roleOf)).toEqual(['assistant', 'user'])
})
