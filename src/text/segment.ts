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

export function isUnspaced(text: string): boolean {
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
