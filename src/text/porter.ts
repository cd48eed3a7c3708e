// Porter's 1980 stemmer with the extensions that NLTK applies by default. The published F1
// depends on those extensions, and no npm stemmer has them.

import { memoize } from '../support/collections.ts'

interface Rule {
  suffix: string
  replacement: string
  applies?(stem: string): boolean
}

const FIXED = new Map<string, string>([
  ...Object.entries({ skies: 'sky', dying: 'die', lying: 'lie', tying: 'tie' }),
  ...Object.entries({ innings: 'inning', outings: 'outing', cannings: 'canning' }),
  ...'sky news howe inning outing canning proceed exceed succeed'
    .split(' ')
    .map((word): [string, string] => [word, word]),
])

/** The word as consonants and vowels: `toy` gives `cvc`. */
function shape(word: string): string {
  let letters = ''
  let isVowel = true
  for (const letter of word) {
    isVowel = 'aeiou'.includes(letter) || (letter === 'y' && !isVowel)
    letters += isVowel ? 'v' : 'c'
  }
  return letters
}

function measure(stem: string): number {
  return shape(stem).split('vc').length - 1
}

function endsShort(stem: string): boolean {
  const letters = shape(stem)
  return letters === 'vc' || (letters.endsWith('cvc') && !/[wxy]$/.test(stem))
}

const measureAbove0 = (stem: string): boolean => measure(stem) > 0
const measureAbove1 = (stem: string): boolean => measure(stem) > 1

/** Only the first matching suffix counts, even if its condition fails. */
function applyFirst(word: string, rules: Rule[]): string {
  const rule = rules.find(({ suffix }) => word.endsWith(suffix))
  if (!rule) return word
  const { suffix, replacement, applies } = rule
  const stem = word.slice(0, -suffix.length)
  return !applies || applies(stem) ? stem + replacement : word
}

function rulesOf(table: string, applies?: Rule['applies']): Rule[] {
  return table.split(/\s+/).map((entry) => {
    const [suffix = '', replacement = ''] = entry.split('>')
    return { suffix, replacement, applies }
  })
}

const PLURALS = rulesOf('sses>ss ies>i ss>ss s')
const DOUBLE_SUFFIXES: Rule[] = [
  ...rulesOf(
    `ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e
     ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous
     aliti>al iviti>ive biliti>ble fulli>ful`,
    measureAbove0,
  ),
  ...rulesOf('logi>log', (stem) => measureAbove0(`${stem}l`)),
]
const DERIVED_SUFFIXES = rulesOf('icate>ic ative alize>al iciti>ic ical>ic ful ness', measureAbove0)
const LAST_SUFFIXES: Rule[] = [
  ...rulesOf('al ance ence er ic able ible ant ement ment ent', measureAbove1),
  ...rulesOf('ion', (stem) => measureAbove1(stem) && /[st]$/.test(stem)),
  ...rulesOf('ou ism ate iti ous ive ize', measureAbove1),
]
const FINAL_EED = rulesOf('eed>ee', measureAbove0)
const FINAL_Y = rulesOf('y>i', (stem) => /.c$/.test(shape(stem)))
const FINAL_E = rulesOf(
  'e',
  (stem) => measure(stem) > 1 || (measure(stem) === 1 && !endsShort(stem)),
)
const FINAL_LL = rulesOf('ll>l', (stem) => measureAbove1(`${stem}l`))

function dropPlural(word: string): string {
  return /^.ies$/u.test(word) ? word.slice(0, -1) : applyFirst(word, PLURALS)
}

function dropTense(word: string): string {
  if (word.endsWith('ied')) return word.slice(0, /^.ied$/u.test(word) ? -1 : -2)
  if (word.endsWith('eed')) return applyFirst(word, FINAL_EED)
  const stem = word.replace(/(?:ed|ing)$/, '')
  if (stem === word || !shape(stem).includes('v')) return word
  if (/(?:at|bl|iz)$/.test(stem)) return `${stem}e`
  if (/(.)\1$/u.test(stem) && shape(stem).endsWith('c')) return stem.replace(/[^lsz]$/u, '')
  return measure(stem) === 1 && endsShort(stem) ? `${stem}e` : stem
}

function dropDoubleSuffix(word: string): string {
  const again = word.endsWith('alli') && measureAbove0(word.slice(0, -4))
  return applyFirst(again ? word.slice(0, -2) : word, DOUBLE_SUFFIXES)
}

function computeStem(word: string): string {
  if (/^.{0,2}$/su.test(word)) return word
  const base = dropDoubleSuffix(applyFirst(dropTense(dropPlural(word)), FINAL_Y))
  return [DERIVED_SUFFIXES, LAST_SUFFIXES, FINAL_E, FINAL_LL].reduce(applyFirst, base)
}

/** Stems one lower-case word. */
export const stem = memoize((word) => FIXED.get(word) ?? computeStem(word))
