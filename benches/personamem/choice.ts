import { mersenneFromState } from 'pure-rand/generator/mersenne'
import type { Memory } from '../../src/contract/adapter.ts'
import { terms, words } from '../../src/text/terms.ts'

export const LETTERS = 'abcdefgh'

// Verdicts stand at the end, and a bound keeps every pattern quick on a runaway reply.
const MAX_READ_CHARACTERS = 20_000

const DECORATION = /[*_`$"“”]|\\(?:text|textbf|mathrm|mathbf)\b/g
const FINAL_MARKER = /(?<!<\/)final ?(?:answer|choice)|\\boxed/gi
const MARKER =
  /\b(?:answer|choice|option|reply|response) ?(?::|is\b|would be\b)|\bI(?:['’]d| would| will)? (?:pick|choose|select|go with)\b/gi
const LEAD_IN =
  /^(?:[\s:=>,{-]|\b(?:is|would|be|option|choice|letter|clearly|definitely|probably|therefore)\b)*/i
// A bare "a" before a word is the article, unless that word can only follow a letter.
const LETTER =
  /^(?:[([{<] ?([a-h]) ?[)\]}>]|([b-h])(?![\w'’-])|(a)(?! ?[\w'’-])|(a)(?= (?:because|since|as|is|or|and)\b))/i
const ALTERNATIVE = /^[).]? ?(?:,|\/|&|,? ?(?:or|and)\b) ?(?:option )?/i
const BRACKETED = /\(([a-hA-H])\)|\b[Oo]ption ([A-Hb-h])\b/g

/** A choice as it is shown: `(b) text`. */
export function labelled(choices: readonly string[], index: number): string {
  return `(${LETTERS[index]}) ${choices[index]}`
}

/** The position of the one choice that a reply settles on, or `undefined` if that is not plain. */
export function readChoice(reply: string, choices: readonly string[]): number | undefined {
  const text = reply
    .slice(-MAX_READ_CHARACTERS)
    .replace(DECORATION, '')
    .replace(/[^\S\n]+/g, ' ')
    .trim()
  const statement = (passage: string): string[] => {
    const letters = leadingLetters(passage.replace(LEAD_IN, ''))
    return letters.length > 0 ? letters : quotedLetters(passage, choices)
  }
  const [final] = passagesAfter(FINAL_MARKER, text).filter((passage) => /\w/.test(passage))
  // Once a reply announces its final answer, what it weighed before does not count.
  const readings =
    final === undefined
      ? [
          ...passagesAfter(MARKER, text).map((passage) =>
            leadingLetters(passage.replace(LEAD_IN, '')),
          ),
          loneLetter(text.slice(text.lastIndexOf('\n') + 1)),
          loneLetter(text.split('\n', 1).join('')),
          bracketedLetters(text),
          statement(text),
        ]
      : [statement(final), bracketedLetters(final)]
  const letters = new Set(readings.find((found) => found.length > 0))
  const index = LETTERS.indexOf([...letters].join(''))
  return letters.size === 1 && index < choices.length ? index : undefined
}

/** Without a model: the choice with the largest share of its own words in the memories. */
export function closestChoice(choices: readonly string[], memories: Memory[]): number {
  const recalled = new Set(memories.flatMap((memory) => terms(memory.text)))
  const vocabularies = choices.map((choice) => new Set(terms(choice)))
  const shares = vocabularies.map((vocabulary) => {
    const own = [...vocabulary].filter((term) =>
      vocabularies.every((other) => other === vocabulary || !other.has(term)),
    )
    return own.filter((term) => recalled.has(term)).length / Math.max(1, own.length)
  })
  return shares.indexOf(Math.max(...shares))
}

/** What follows each match up to the next, last first. */
function passagesAfter(marker: RegExp, text: string): string[] {
  return text.split(marker).slice(1).reverse()
}

/** The letter that a passage opens with, and any that it offers in the same breath. */
function leadingLetters(passage: string): string[] {
  const letters: string[] = []
  for (let rest = passage, match = LETTER.exec(rest); match; match = LETTER.exec(rest)) {
    letters.push(match.slice(1).join('').toLowerCase())
    const after = rest.slice(match[0].length)
    rest = after.replace(ALTERNATIVE, '')
    if (rest === after) break
  }
  return letters
}

function loneLetter(line: string): string[] {
  const letter = /^\W*([a-h])\W*$/i.exec(line)?.[1]
  return letter ? [letter.toLowerCase()] : []
}

function bracketedLetters(text: string): string[] {
  return [...text.matchAll(BRACKETED)].map((match) => match.slice(1).join('').toLowerCase())
}

/** The choices whose whole text the passage repeats. */
function quotedLetters(passage: string, choices: readonly string[]): string[] {
  const spoken = (text: string): string => ` ${words(text).join(' ')} `
  const said = spoken(passage)
  return choices.flatMap((choice, index) =>
    said.includes(spoken(choice)) ? [LETTERS.charAt(index)] : [],
  )
}

const STATE_WORDS = 624

/** The order that Python gives after `random.seed(seed)` and `random.shuffle(items)`. */
export function pythonShuffle<Item>(items: readonly Item[], seed: number): Item[] {
  const random = mersenneFromState([0, ...initByArray(seed)])
  // The generator twists each word after giving it out, so its first pass is the raw state.
  for (let skipped = 0; skipped < STATE_WORDS; skipped++) random.next()
  const shuffled = [...items]
  for (let last = shuffled.length - 1; last > 0; last--) {
    let other: number
    do other = random.next() >>> Math.clz32(last + 1)
    while (other > last)
    const held = shuffled[last] as Item
    shuffled[last] = shuffled[other] as Item
    shuffled[other] = held
  }
  return shuffled
}

/** MT19937's seeding from a key of one word, which Python uses and the library lacks. */
function initByArray(key: number): Int32Array {
  const state = new Int32Array(STATE_WORDS)
  const word = (index: number): number => state[index] as number
  const spread = (index: number, factor: number): number =>
    Math.imul(word(index - 1) ^ (word(index - 1) >>> 30), factor)

  state[0] = 19_650_218
  for (let index = 1; index < STATE_WORDS; index++)
    state[index] = spread(index, 1_812_433_253) + index

  let index = 1
  function stir(steps: number, factor: number, addend: () => number): void {
    for (let step = 0; step < steps; step++) {
      state[index] = (word(index) ^ spread(index, factor)) + addend()
      if (++index < STATE_WORDS) continue
      state[0] = word(STATE_WORDS - 1)
      index = 1
    }
  }
  stir(STATE_WORDS, 1_664_525, () => key)
  stir(STATE_WORDS - 1, 1_566_083_941, () => -index)
  state[0] = 0x8000_0000
  return state
}
