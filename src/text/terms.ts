import { memoize } from '../support/collections.ts'
import { stem } from './porter.ts'

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by
   can could d did do does doing during each for from had has have having he her here hers herself
   him himself his how i if in into is it its itself just ll m me more most my myself of off on once
   only or other our ours out over own re s same she should so some such t than that the their
   theirs them themselves then there these they this those through to too until up ve very was we
   were what when where which while who whom why will with would you your yours yourself`.split(
    /\s+/,
  ),
)

// Particles and the like, which `spaceWords` sets apart in Chinese, Japanese, Korean and Thai.
const PARTICLES = new Set(
  `的 了 是 在 和 与 與 也 都 就 吗 嗎 呢 吧 啊 我 你 他 她 它 我的 你的 他的 她的 我们 我們 他们 他們 这 這
   那 什么 什麼 哪 哪里 哪裡 谁 誰 の は が を に へ と で も や か から まで です ます した ました でした
   私 何 은 는 이 가 을 를 에 의 와 과 도 로 에서 으로 ที่ ของ และ เป็น คือ ใน ครับ ค่ะ อะไร`.split(
    /\s+/,
  ),
)

const WORD = /[\p{L}\p{M}\p{N}]+/gu
const ASCII_WORD = /[a-z0-9]+/g
const BEYOND_ASCII = /[\u0080-\uffff]/

/** The words of a text in any script, in lower case. Korean gives pairs of syllables. */
export function words(text: string): string[] {
  if (!BEYOND_ASCII.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? []
  return spaceWords(text).toLowerCase().match(WORD) ?? []
}

const termOf = memoize((word) => (STOP_WORDS.has(word) || PARTICLES.has(word) ? '' : stem(word)))

/** The stems of the words that carry meaning. */
export function terms(text: string): string[] {
  return words(text).map(termOf).filter(Boolean)
}

/** Tells whether a text has a term. Without spaces, a word may be cut differently in each text. */
export function termFinder(text: string, split = terms): (term: string) => boolean {
  const present = new Set(split(text))
  return (term) => present.has(term) || (isUnspaced(term) && text.includes(term))
}

/** The share of `wanted`'s distinct terms that `text` holds. */
export function coverage(wanted: string, text: string): number {
  // A gold such as "Both" has stop words only.
  const split = terms(wanted).length > 0 ? terms : words
  const needed = new Set(split(wanted))
  return needed.size === 0 ? 0 : [...needed].filter(termFinder(text, split)).length / needed.size
}

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u')
// The segmenter's time grows with the square of a text's length, so it gets short runs.
const UNSPACED_RUN = new RegExp(`[${UNSPACED}]{1,500}`, 'gu')
const HANGUL_RUN = /[가-힣]+/g

// Particles and forms of "to be", which Korean attaches to a noun.
const KOREAN_ENDINGS =
  /(?<=.)(?:에서|에게|한테|으로|부터|까지|이?랑|입니다|이에요|예요|이다|[은는이가을를에의와과도로만]){1,4}$/

const BEYOND_LATIN = /[\u0370-\u1dff\u1f00-\u1fff\u2c00-\uffff]/
const FULL_WIDTH = /[\uff01-\uffee]+/g
const NON_LATIN = String.raw`[^\P{L}\p{sc=Latin}\p{sc=Common}]`
const MARK = String.raw`[^\P{P}\p{ASCII}]`
// Marks such as “ and … count only beside another script, so that English is scored as upstream.
const PUNCTUATION = new RegExp(
  String.raw`(?=${BEYOND_LATIN.source})\p{P}|\u200b|` +
    String.raw`${MARK}(?=${MARK}{0,3}${NON_LATIN})|(?=${MARK})(?<=${NON_LATIN}[\p{M}\p{P}]{0,6}).`,
  'gu',
)

let segmenter: Intl.Segmenter | undefined

function isUnspaced(text: string): boolean {
  return HAS_UNSPACED.test(text)
}

function dictionaryWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' })
  return Array.from(segmenter.segment(run), ({ segment }) => segment)
}

/** Overlapping pairs of syllables, which match whatever ending a word has. */
function syllablePairs(word: string): string[] {
  const bare = word.replace(KOREAN_ENDINGS, '')
  if (bare.length === 1) return [bare]
  return Array.from({ length: bare.length - 1 }, (_, start) => bare.slice(start, start + 2))
}

/**
 * Puts spaces between the words of scripts that have none, and in place of other scripts'
 * punctuation, so that code written for English can split any text. Latin text stays as it is.
 */
export function spaceWords(text: string): string {
  if (!BEYOND_LATIN.test(text)) return text
  return text
    .replace(PUNCTUATION, ' ')
    .replace(FULL_WIDTH, (run) => run.normalize('NFKC'))
    .normalize()
    .replace(UNSPACED_RUN, (run) => ` ${dictionaryWords(run).join(' ')} `)
    .replace(HANGUL_RUN, (run) => ` ${syllablePairs(run).join(' ')} `)
}
