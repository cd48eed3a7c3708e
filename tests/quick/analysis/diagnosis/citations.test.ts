import { expect, test } from 'vitest'
import { createSupport } from '../../../../src/analysis/diagnosis/citations.ts'

const turns = [
  'We planted plum trees along the garden fence.',
  'Nice!',
  'My sister Orla teaches violin in the garden shed.',
  'I have just moved into a flat in Quito, with a garden.',
].map((text, id) => ({ id, role: 'user', speaker: id % 2 === 0 ? 'Ines' : 'Tomas', text }))
const transcript = turns.map(({ speaker, text }) => `${speaker}: ${text}`).join('\n')
const supported = createSupport(turns)

test.each([
  ['the whole session', transcript, [0, 1, 2, 3]],
  [
    'the session in lower case on one line',
    transcript.toLowerCase().replace(/\n/g, ' '),
    [0, 1, 2, 3],
  ],
  ['a chunk cut inside its outer turns', transcript.slice(48, -50), [0, 1, 2, 3]],
  ['that chunk after a date', `[3 May 2024] ${transcript.slice(48, -50)}`, [0, 1, 2, 3]],
  ['that chunk above a source line', `${transcript.slice(48, -50)}\n(chat)`, [0, 1, 2, 3]],
  ['one quoted turn', 'Tomas: Nice!', [1]],
  ['part of a turn', '[3 May 2024] Tomas: I have just', [3]],
  ['a reworded fact', "Ines's sister gives violin lessons.", [2]],
  ['two facts', 'Ines grows plum trees. Her sister plays the violin.', [0, 2]],
  ['a fact with one rare word', 'Lives in Quito', [3]],
  ['only a word that many turns have', 'Likes gardens', []],
  ['only the names', 'Ines and Tomas chat a lot.', []],
  ['nothing', '', []],
])('a memory that cites every turn and holds %s', (_, text, ids) => {
  expect(supported(text, turns).map(({ id }) => id)).toEqual(ids)
})

test('a turn that is not cited is never added', () => {
  expect(supported(turns[0].text, turns.slice(2))).toEqual([])
})
